# The sprint: what each team has qualified, as one release.
format: 1
name: stack

include:
  - teams/firmware.yaml
  - teams/nic.yaml
  - teams/driver.yaml
  - teams/switch.yaml
  - teams/power.yaml

# What pods may be running, and so the ways back. `podwave lab init` writes these.
previous: [old.yaml, older.yaml, oldest.yaml]
