# Build from the repository's root: docker build -f docker/Dockerfile -t minefleet .
FROM python:3.12-slim-bookworm

COPY . /src
RUN pip install --no-cache-dir /src && rm -r /src

RUN useradd --create-home --uid 1000 minefleet && install -d -o minefleet /data
USER minefleet
WORKDIR /data
ENV MINEFLEET_HOME=/data

# Node and the bridge's packages, so that a container starts without the network.
RUN python -m minefleet.local.toolchain && rm -rf ~/.npm ~/.cache/rattler
# A new volume takes its owner and mode from the folder that it is mounted on.
RUN install -d -m 700 ~/.cache/minefleet/sign-ins

HEALTHCHECK --interval=15s --timeout=10s --start-period=60s CMD ["minefleet", "health"]
ENTRYPOINT ["minefleet"]
CMD ["--help"]
