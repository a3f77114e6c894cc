format: 1
name: gb300-nvl72
aliases: [clemente]
extends: gb200-nvl72
rehearsed_as: gb300-nvl72
description: "NVIDIA GB300 NVL72: 18 compute trays of 4 GPUs, 9 NVLink switch trays, 8 power shelves"
evidence: >-
  NVIDIA's source and documents; taken to update as GB200 does, since no GB300 capture is public. That Meta's Clemente
  updates alike is unconfirmed. Switch, NIC and driver install times, and the shelves' redundancy: our own model.
  Not run on a real rack.

roles:
  compute:
    gpus: {watts: 1400}
