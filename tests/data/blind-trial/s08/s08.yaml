premise: You dozed off at the top station of the Graustock cable car, and the staff have gone down without you. Get the cabin running.
rooms:
- name: waiting room
  message: Wooden walls, a shuttered kiosk and a steel door. An arch leads out to the platform.
  exits:
  - to: platform
  - to: engine room
    when: unlocked
    not yet message: The steel door is locked.
- name: engine room
  message: The great bullwheel stands still overhead.
- name: platform
  message: The cabin sways over a blue drop.
objects:
- name: lost property bin
  room: waiting room
  message: Odd gloves, mostly.
  reactions:
  - message: You pull out a ski pole.
    item to retrieve: ski pole
- name: roof beam
  room: waiting room
  message: A nail is driven into the beam, far above your reach. It is labelled SPARE KEY.
  descriptions:
  - when: reached
    message: A beam with a bare nail.
  reactions:
  - required item: ski pole
    message: You lift the key off its nail with the tip of the pole.
    item to retrieve: spare key
    id: reached
- name: steel door
  room: waiting room
  message: ENGINE ROOM. It has a keyhole.
  descriptions:
  - when: unlocked
    message: It stands open.
  reactions:
  - required item: spare key
    message: The door opens.
    id: unlocked
- name: tourist poster
  room: waiting room
  message: '"Ride the Graustock line! Only 9 minutes to the valley, in a cabin with 6 seats, over 4 mighty pylons."'
- name: kiosk
  room: waiting room
  message: The shutter is down, but the counter is not quite bare.
  reactions:
  - message: You take a tin kettle.
    item to retrieve: kettle
- name: hotplate
  room: waiting room
  message: An electric hotplate for the staff. It runs off the station generator.
  reactions:
  - required item: kettle of snow
    message: The snow slumps, melts and begins to steam.
    when: power
    not yet message: The hotplate is cold. The station has no power.
    item to retrieve: kettle of hot water
  - required item: kettle
    message: There is nothing in the kettle to heat.
    keep item: true
    repeat: true
- name: workbench
  room: engine room
  message: Oily and scarred.
  reactions:
  - message: Under it is an empty fuel can.
    item to retrieve: empty can
- name: diesel drum
  room: engine room
  message: Half full, with a tap at the bottom. You need something to carry the fuel in.
  reactions:
  - required item: empty can
    message: You fill the can.
    item to retrieve: can of diesel
  - required item: kettle
    message: Not in something people make tea with.
    keep item: true
    repeat: true
- name: generator
  room: engine room
  message: The fuel gauge reads empty. There is a starter cord to pull.
  descriptions:
  - when: power
    message: It thuds steadily.
  - when: fuelled
    message: It has fuel. Pull the cord.
  reactions:
  - required item: can of diesel
    message: The needle rises. Now pull the cord.
    id: fuelled
  - verb: pull
    message: It catches, and the lights come on.
    when: fuelled
    not yet message: It coughs. There is no fuel.
    id: power
    repeat: false
- name: tool locker
  room: engine room
  message: 'A three-digit padlock. Pencilled beside it: "pylons, seats, minutes".'
  lock:
    answer: '469'
    message: Inside hangs a crank with a square end.
    item to retrieve: crank
    id: locker
  descriptions:
  - when: locker
    message: Open and empty.
- name: snowdrift
  room: platform
  message: Clean, soft snow. You could scoop some up if you had a pot of some kind.
  reactions:
  - required item: kettle
    message: You pack the kettle with snow.
    item to retrieve: kettle of snow
- name: cable brake
  room: platform
  message: The brake is wound tight. Its square socket lacks a handle.
  descriptions:
  - when: released
    message: The brake is off.
  reactions:
  - required item: crank
    message: You wind the brake off.
    id: released
- name: cabin
  room: platform
  message: Its door is sealed by a thick glaze of ice, which will have to be melted.
  descriptions:
  - when: thawed
    message: The door is open. You can ride it once the brake is off.
  reactions:
  - required item: kettle of hot water
    message: The ice runs off and the door slides back. You can ride the cabin now.
    id: thawed
  - verb: ride
    message: You step in and press DOWN.
    when: thawed and released
    not yet message: It will not go until its door is free and the cable brake is off.
    ending: out
items:
- name: ski pole
  message: Long and light.
- name: spare key
  message: Its tag says ENGINE ROOM.
- name: kettle
  message: An empty tin kettle.
- name: kettle of snow
  message: It needs heating.
- name: kettle of hot water
  message: Steaming.
- name: empty can
  message: It smells of diesel.
- name: can of diesel
  message: Full and heavy.
- name: crank
  message: Stamped BRAKE.
endings:
- name: out
  kind: good
  message: The lights of the village rise to meet you.
