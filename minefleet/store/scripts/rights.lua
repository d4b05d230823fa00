-- The commands that this Redis user may not run.
-- ARGV: commands as JSON, each a list of its words.
local denied = {}
for _, words in ipairs(cjson.decode(ARGV[1])) do
  if not redis.acl_check_cmd(unpack(words)) then denied[#denied + 1] = words[1] end
end
return denied
