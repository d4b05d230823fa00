"""Keeps redis-py from importing OpenTelemetry's SDK, which would cost every process 2.5 MB.

Where the SDK is installed, redis-py imports it for one type annotation, and goes on without it
after an ImportError. Its own metrics still work, and any other import of the SDK is left alone.
"""

import sys


class RedisImportFilter:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "opentelemetry.sdk.metrics":
            importer = sys.modules.get("redis.observability.providers")
            if importer and getattr(importer.__spec__, "_initializing", False):
                raise ModuleNotFoundError(name)


sys.meta_path.insert(0, RedisImportFilter())
