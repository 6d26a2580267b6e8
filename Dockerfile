# Any Debian image with Python 3.14 will do.
ARG BASE=python:3.14-slim-trixie

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
COPY requirements.txt requirements-build.txt ./
RUN python3 -m venv /opt/lorem \
    && /opt/lorem/bin/pip install --require-hashes --only-binary :all: -r requirements.txt \
    && python3 -m venv /opt/build \
    && /opt/build/bin/pip install --require-hashes --only-binary :all: -r requirements-build.txt
COPY pyproject.toml README.md LICENSE ./
COPY corpora corpora
COPY bot bot
RUN /opt/build/bin/hatchling build --target wheel \
    && /opt/lorem/bin/pip install --no-deps dist/*.whl && /opt/lorem/bin/pip check \
    && chmod -R a+rX /opt/lorem

FROM ${BASE}
# FriBiDi lets pictures shape right-to-left and Indic labels. A new volume takes the owner of /data.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libfribidi0 fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --home-dir /data lorem \
    && install -d -o lorem -g lorem -m 700 /data
COPY --from=build /opt/lorem /opt/lorem
ENV PATH=/opt/lorem/bin:$PATH LOREM_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
CMD ["lorem", "run"]
