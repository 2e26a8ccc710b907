# Try: Plan my weekend.
version: 1
name: Planner
lead: planner
agents:
  - id: planner
    instructions: First ask the user which city they are in. Then make the plan.
    abilities: [ask_user]
