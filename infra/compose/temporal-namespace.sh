#!/bin/sh
# Waits for Temporal, and creates the namespace "default" unless it exists.
set -eu

for _ in $(seq 60); do
  temporal operator namespace describe --namespace default && exit
  temporal operator namespace create --namespace default --retention 168h || true
  sleep 2
done
exit 1
