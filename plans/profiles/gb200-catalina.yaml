format: 1
name: gb200-catalina
extends: gb200-nvl72
rehearsed_as: gb200-catalina
description: "Meta Catalina: two racks that are one pod, with 36 compute trays of 2 GB200 GPUs and 18 NVLink switch trays"
evidence: >-
  Its shape: press reports. Its trays run Meta's own OpenBMC, of which no capture is public; they are taken to update as
  NVIDIA's do, and a scan says where one does not. The least bandwidth: our own model. Not run on a real rack.

roles:
  compute:
    count: 36
    # No figure is public for a test over two racks. This one is half of what a GPU's links carry.
    gpus: {count: 2, least_bandwidth: 450GB/s}
  switch:
    count: 18
  # How its ORv3 shelves are reached is not public.
  power: none
