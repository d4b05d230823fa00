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

local function matches(kind, text)
  if not kinds[kind] then return false end
  text = string.lower(text)
  for _, spellings in ipairs(words) do
    if not holds_one(text, spellings) then return false end
  end
  return true
end

local found, stretch = {}, redis.call('XREVRANGE', KEYS[1], ARGV[1], '-', 'COUNT', length)
for index, entry in ipairs(stretch) do
  -- Every writer gives the kind first and the text second.
  if matches(entry[2][2], entry[2][4]) then
    found[#found + 1] = entry
    if #found == wanted and index < #stretch then return { entry[1], found } end
  end
end
return { #stretch == length and stretch[length][1] or '', found }
