"""What each bot's worker has published about its plugins. It stays while the worker is down."""

from minefleet.actions.published import PluginReport
from minefleet.actions.registry import PluginSet
from minefleet.store.database import Database


class PluginStore:
    def __init__(self, database: Database) -> None:
        self._redis = database.redis
        self._keys = database.keys

    def publish(self, bot: str, report: PluginReport) -> None:
        self._redis.hset(self._keys.plugins, bot.lower(), report.model_dump_json())

    def report(self, bot: str | None = None) -> PluginReport:
        """The bot's own. For no bot, or one whose worker has never run, that of all together."""
        reads = self._redis.pipeline().hgetall(self._keys.plugins).hkeys(self._keys.roster)
        texts, enrolled = reads.execute()
        # Most workers say the same, and are read once.
        distinct = dict.fromkeys(texts[name] for name in sorted(enrolled) if name in texts)
        reports = [PluginReport.model_validate_json(text) for text in distinct]
        actions = {one.action_type: one for report in reports for one in report.actions}
        if not (bot and bot.lower() in texts):
            errors = dict.fromkeys(error for report in reports for error in report.errors)
            return PluginReport(actions=tuple(actions.values()), errors=tuple(errors))
        own = PluginReport.model_validate_json(texts[bot.lower()])
        missing = {
            name: f"The worker of {bot} lacks the plugin for {name}. Add {actions[name].source} "
            "to its `plugins`, or send the job to another bot."
            for name in actions.keys() - {one.action_type for one in own.actions}
        }
        return own.but(missing=missing)

    def actions(self, bot: str | None = None) -> PluginSet:
        return self.report(bot).stand_ins()
