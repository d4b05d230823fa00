-- Asked inside the script, so that a change of the policy takes effect on the very next job.
-- Nil when Redis evicts nothing, or does not say.
local function eviction_policy()
  local info = redis.pcall('INFO', 'memory')
  local policy = type(info) == 'string' and string.match(info, 'maxmemory_policy:(%S+)')
  return policy ~= 'noeviction' and policy or nil
end
