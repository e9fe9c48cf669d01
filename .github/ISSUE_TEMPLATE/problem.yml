name: Something went wrong
description: Nothing reacts, something moved that should not, or the program failed. 中文和日本語も OK.
body:
  - type: markdown
    attributes:
      value: If a device will not stop, switch off its power first. Anyone can read what you post here.
  - type: textarea
    id: happened
    attributes:
      label: What did you do, what happened, and what did you expect?
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report
      description: >-
        Before you quit, choose Help, Make a report in the tray's menu, then Save the report, and drop the zip here.
        In a terminal, run `sensa report report.zip`. Do not attach your settings or the log itself, which hold names
        and addresses.
