# Emulated racks, served by `podwave lab serve`.
format: 1
name: lab
clock: {speed: 300, epoch: 2026-12-31T17:36:14Z}
credentials:
  bmc: {user: root, password_file: secrets/bmc}
  os: {user: ops, key_file: secrets/id_ed25519, sudo: true}
  switch.os: {user: admin, password_file: secrets/switch}
trust:
  ca_file: secrets/ca.pem
  known_hosts: secrets/known_hosts
ports: {https: 30748, ssh: 27965}
schedulers:
  train: {type: slurm, login: 127.0.0.2}
prometheus:
  url: https://127.0.0.3:30748
  ca_file: secrets/ca.pem
  node_label: Hostname
  queries:
    interruptions: sum by (Hostname) (DCGM_EXP_XID_ERRORS_COUNT) > 0
    busy: avg by (Hostname) (DCGM_FI_DEV_GPU_UTIL > bool 10)
# Emulated devices find releases/images/ at any URL, and open no socket.
mirror: https://mirror.invalid/images
pods:
  - name: p001
    platform: hgx-h100
    labels: {building: b1, power: msb1, cooling: cdu1}
    devices:
      - {role: compute, name: "p001-c01", bmc: "127.1.1.101", os: "127.1.1.1"}
  - name: p002
    platform: hgx-h100
    labels: {building: b1, power: msb1, cooling: cdu1}
    devices:
      - {role: compute, name: "p002-c01", bmc: "127.1.2.101", os: "127.1.2.1"}
  - name: p003
    platform: hgx-h100
    labels: {building: b1, power: msb1, cooling: cdu1}
    devices:
      - {role: compute, name: "p003-c01", bmc: "127.1.3.101", os: "127.1.3.1"}
