-- Sets a field of a job's record, only while the job has the given status.
-- KEYS: the record.  ARGV: the status, the field, the value.
if redis.call('HGET', KEYS[1], 'status') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], ARGV[2], ARGV[3])
return 1
