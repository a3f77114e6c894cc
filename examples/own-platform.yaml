# A platform that podwave does not know: a server with a standard Redfish BMC, and PCIe retimers that only their
# vendor's tool can update. The server and `retimerctl` are made up. Put the file in a site's profiles/ folder.
format: 1
name: acme-r200
rehearsed_as: redfish
description: "Acme R200: a server with PCIe retimers"
evidence: An example, run only against podwave's emulator.

roles:
  compute:
    count: 1
    probes: [redfish.inventory, command.version]
    with: {login: session}
    components:
      bmc: {inventory: BMC, disrupts: none}
      bios: {inventory: BIOS, disrupts: tray}
      retimer:
        source: command
        disrupts: tray
        in_band: true
        with:
          runs_on: host
          version: retimerctl show --field firmware
          install: retimerctl flash --all {image}
          activate: retimerctl reset --all --expect {version}

steps:
  compute:
    before: {op: redfish.health, gate: before, live: true, takes: 3s}
    bmc: {op: redfish.update, each: [bmc], after: [before], takes: 6m, deadline: 45m}
    bmc_restart: {op: redfish.restart_bmc, changed: [bmc], after: [bmc], under_jobs: allowed, takes: 3m, deadline: 15m}
    bios: {op: redfish.update, each: [bios], after: [bmc_restart], takes: 7m, deadline: 45m}
    retimer: {op: command.install, each: [retimer], after: [before], takes: 4m, deadline: 15m}
    retimer_reset: {op: command.activate, each: [retimer], after: [retimer], takes: 30s}
    shutdown: {op: redfish.shutdown, changed: [bios], after: [bios, retimer_reset], takes: 1m, deadline: 15m}
    boot: {op: redfish.power_on, when: [shutdown], after: [shutdown], takes: 6m, deadline: 30m}
    versions: {op: device.inventory, gate: versions, after: [boot], takes: 5s}
    health: {op: redfish.health, gate: health, after: [versions], under_jobs: allowed, takes: 3s}
