#!/bin/sh
# Creates Temporal's two databases, or brings their schemas up to date.
set -eu

for pair in temporal:temporal temporal_visibility:visibility; do
  set -- temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u temporal --db "${pair%:*}"
  "$@" create
  "$@" setup-schema -v 0.0
  "$@" update-schema -d "/etc/temporal/schema/postgresql/v12/${pair#*:}/versioned"
done
