-- Searches one stretch of a memory, backwards. Sending every entry to the client would take ten
-- times as long, and a longer stretch would keep the workers waiting.
-- KEYS: the memory.  ARGV: where to start, the stretch's length, how many entries are wanted, their
-- kinds as JSON, and the words as JSON, each a list of spellings of which one must occur.
-- Returns the last id looked at, or '' at the memory's beginning, and the entries.
local length, wanted = tonumber(ARGV[2]), tonumber(ARGV[3])
local kinds, words = cjson.decode(ARGV[4]), cjson.decode(ARGV[5])

local function holds_one(text, spellings)
  for _, spelling in ipairs(spellings) do
    if string.find(text, spelling, 1, true) then return true end
  end
end

local function holds_all(text)
  text = string.lower(text)
  for _, spellings in ipairs(words) do
    if not holds_one(text, spellings) then return false end
  end
  return true
end

local function add_words(parts, value)
  if type(value) == 'table' then
    for key, inner in pairs(value) do
      if type(key) == 'string' then parts[#parts + 1] = key end
      add_words(parts, inner)
    end
  elseif value ~= nil and value ~= cjson.null then
    parts[#parts + 1] = tostring(value)
  end
end

-- A result is also found by its intention and its data, but not by the names of its own fields.
local function matches(kind, text, json)
  if not kinds[kind] then return false end
  if holds_all(text) then return true end
  if kind ~= 'result' then return false end
  -- Decoding is slow. Without an escape in the JSON, a word that it lacks is not in its values.
  if not string.find(json, '\\', 1, true) and not holds_all(text .. ' ' .. json) then return false end
  local is_read, result = pcall(cjson.decode, json)
  if not is_read or type(result) ~= 'table' then return false end
  local parts = { text }
  add_words(parts, type(result.parameters) == 'table' and result.parameters.intention or nil)
  add_words(parts, result.data)
  return holds_all(table.concat(parts, ' '))
end

local found, stretch = {}, redis.call('XREVRANGE', KEYS[1], ARGV[1], '-', 'COUNT', length)
for index, entry in ipairs(stretch) do
  -- Every writer gives the kind, the text and the data in that order.
  if matches(entry[2][2], entry[2][4], entry[2][6]) then
    found[#found + 1] = entry
    if #found == wanted and index < #stretch then return { entry[1], found } end
  end
end
return { #stretch == length and stretch[length][1] or '', found }
