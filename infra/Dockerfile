# One image for control and pool workers. From the repository's root:
#   docker build -f infra/Dockerfile -t spellsweep .
# Debian, since Temporal's SDK has no build for musl. PyTorch's wheels bring CUDA; the host brings the driver.

FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# Triton compiles some GPU kernels when they are first used, which takes gcc and Python's headers.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates gcc python3-dev python3-venv \
  && rm -rf /var/lib/apt/lists/*
COPY engine/requirements.txt /opt/requirements.txt
RUN python3 -m venv /opt/python \
  && /opt/python/bin/pip install --no-cache-dir -r /opt/requirements.txt
COPY --from=build /app /app
RUN chmod +x /app/dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/spellsweep \
  && install -d -o node -g node /cache
# GKE mounts the driver at /usr/local/nvidia, and leaves it to the image to look there.
ENV PATH=$PATH:/usr/local/nvidia/bin \
  LD_LIBRARY_PATH=/usr/local/nvidia/lib64:/usr/local/nvidia/lib \
  SPELLSWEEP_PYTHON=/opt/python/bin/python \
  SPELLSWEEP_CACHE=/cache/spellsweep \
  HF_HOME=/cache/huggingface
USER 1000:1000
WORKDIR /home/node
ENTRYPOINT ["spellsweep"]
CMD ["worker"]
