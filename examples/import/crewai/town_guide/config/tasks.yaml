find_sights:
  description: >
    List ten sights in {town}.
  expected_output: >
    A list such as [{"name": "Old mill", "minutes": 40}].
  agent: scout

plan_days:
  description: Make a plan for {days} days.
  expected_output: One paragraph a day.

note_holidays:
  description: Say which public holidays could close the sights.
  expected_output: Dates.
