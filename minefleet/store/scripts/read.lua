-- Reads many records as one JSON text, which a client parses far faster than as many replies.
-- ARGV: the start of a record's key, and the ids as JSON.
-- Returns the time, and for each id the record's fields and values.
local records = {}
for index, id in ipairs(cjson.decode(ARGV[2])) do
  records[index] = redis.call('HGETALL', ARGV[1] .. id)
end
return { redis.call('TIME'), cjson.encode(records) }
