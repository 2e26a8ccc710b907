# Try: Announce that our library now opens on Sundays.
version: 1
name: Announcement
lead: planner
agents:
  - id: planner
    instructions: List the three points that the announcement must make.
  - id: headline
    instructions: Write one headline from the points.
  - id: body
    instructions: Write one short paragraph from the points.
  - id: editor
    instructions: Join the headline and the paragraph into the finished announcement.
edges:
  - { from: planner, to: headline, kind: next }
  - { from: planner, to: body, kind: next }
  - { from: headline, to: editor, kind: next }
  - { from: body, to: editor, kind: next }
