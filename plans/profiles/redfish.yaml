format: 1
name: redfish
rehearsed_as: redfish
description: "Any standard Redfish server: its BMC and its BIOS"
evidence: >-
  Inventory: captures of Dell, HPE, Supermicro, OpenBMC and NVIDIA machines. Updates and resets: the Redfish standard,
  and the source of other clients. Times: our own model. Not run on a real server.

roles:
  compute:
    count: 1
    probes: [redfish.inventory]
    with: {login: session}
    components:
      # Only Supermicro's BMCs are sent the `preserve` flags.
      bmc: {inventory: BMC, disrupts: none, with: {preserve: PreserveCfg PreserveSdr PreserveSsl}}
      bios: {inventory: BIOS, disrupts: tray, with: {preserve: PreserveME PreserveNVRAM PreserveSMBIOS}}

steps:
  compute:
    before: {op: redfish.health, gate: before, live: true, takes: 3s}
    bmc: {op: redfish.update, each: [bmc], after: [before], takes: 6m, deadline: 45m, upload: 16Mbit/s, upload_takes: 1m}
    bmc_restart: {op: redfish.restart_bmc, changed: [bmc], after: [bmc], under_jobs: allowed, takes: 3m, deadline: 15m}
    # A BMC's restart may drop a BIOS that waits, so the BIOS comes second.
    bios:
      {op: redfish.update, each: [bios], after: [bmc_restart], takes: 410s, deadline: 45m, upload: 16Mbit/s, upload_takes: 1m}
    shutdown: {op: redfish.shutdown, changed: [bios], after: [bios], takes: 1m, deadline: 15m}
    boot: {op: redfish.power_on, when: [shutdown], after: [shutdown], takes: 6m, deadline: 30m, retries: 1, retry_from: shutdown}
    versions: {op: device.inventory, gate: versions, after: [boot], takes: 5s}
    health: {op: redfish.health, gate: health, after: [versions], under_jobs: allowed, takes: 3s}
