version: 1
name: Conformance
lead: actor
agents:
  - id: actor
    description: Plays the scenarios of the A2A conformance kit.
    coordinator: play
    abilities: [ask_user]
