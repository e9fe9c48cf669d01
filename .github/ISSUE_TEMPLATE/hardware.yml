name: I tried a device
description: Tell us how a real device behaved, whether or not it worked.
body:
  - type: input
    id: device
    attributes:
      label: Which device, and how is it connected?
      placeholder: Lovense Lush 3, over Bluetooth
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The report, with the hardware check
      description: >-
        With the device off your body, choose Help, Hardware check in the tray's menu. Then choose Make a report and
        Save the report, and drop the zip here. Anyone can read what you post.
    validations:
      required: true
  - type: textarea
    id: more
    attributes:
      label: Anything that the check's answers could not say
