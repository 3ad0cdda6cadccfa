premise: A meteoroid has crippled the cargo ship Petrel. You are the only one aboard. Reach the escape pod and launch it.
rooms:
- name: crew cabin
  message: Socks drift in the red emergency light. A hatch leads to the hold.
  exits:
  - to: hold
    when: sealed
    not yet message: The hatch will not open while the cabin is losing air.
- name: hold
  message: Crates strain at their straps. At the far end is the pod bay.
  exits:
  - to: pod bay
    when: bayopen
    not yet message: The bay door is shut.
- name: pod bay
  message: The pod waits in its tube.
objects:
- name: hull puncture
  room: crew cabin
  message: 'Air whistles out through a coin-sized hole. The drill card says: "Spread sealant on any flat, stiff plate and press it over the hole."'
  descriptions:
  - when: sealed
    message: Patched and airtight.
  reactions:
  - required item: sticky tray
    message: The tray slaps down and the whistle stops. The hatch unlocks.
    id: sealed
  - required item: meal tray
    message: It slides about and leaks at the edges. It needs sealant.
    keep item: true
    repeat: true
  - required item: sealant
    message: Alone it would be sucked straight out. Spread it on something flat.
    keep item: true
    repeat: true
- name: galley
  room: crew cabin
  message: Pouches of soup.
  reactions:
  - message: You unclip a flat steel meal tray.
    item to retrieve: meal tray
- name: emergency pouch
  room: crew cabin
  message: Orange, and nearly empty.
  reactions:
  - message: One tube of sealant is left.
    item to retrieve: sealant
- name: sleeping bag
  room: crew cabin
  message: 'A card is tucked in it: "Pod authorisation word: the name of our ship, spelt backwards. Captain."'
- name: tool rack
  room: hold
  message: Most of the clips are empty.
  reactions:
  - message: You take a screwdriver and a pair of shears.
    item to retrieve:
    - screwdriver
    - shears
- name: cargo robot
  room: hold
  message: Switched off. A cover marked POWER CELL is held on by four screws.
  descriptions:
  - when: robbed
    message: Its cell is gone.
  reactions:
  - required item: screwdriver
    message: The cover floats off, and you pull out the cell.
    item to retrieve: power cell
    id: robbed
- name: cargo net
  room: hold
  message: An oxygen bottle is hopelessly tangled in the nylon mesh. It will have to be cut out.
  descriptions:
  - when: snipped
    message: Cut to ribbons.
  reactions:
  - required item: shears
    message: You snip the bottle free.
    item to retrieve: oxygen bottle
    id: snipped
- name: bus selector
  room: hold
  states:
    lights: 'A knob to turn: LIGHTS, HEATER, DOORS, RADIO. It points to LIGHTS.'
    heater: It points to HEATER.
    doors: It points to DOORS.
    radio: It points to RADIO.
  verb: turn
- name: bay door
  room: hold
  message: 'A motor-driven door with a button to press. A plate says: "On emergency power, set the bus selector to DOORS."'
  descriptions:
  - when: bayopen
    message: Open.
  reactions:
  - verb: press
    message: The door grinds open.
    when: bus selector is doors
    not yet message: Nothing. The power is going to another circuit.
    id: bayopen
    repeat: false
- name: power socket
  room: pod bay
  message: The pod's socket for a standard power cell. It is empty.
  descriptions:
  - when: powered
    message: The cell is in place.
  reactions:
  - required item: power cell
    message: The pod console lights up.
    id: powered
- name: air coupling
  room: pod bay
  message: The pod's oxygen bottle is missing.
  descriptions:
  - when: aired
    message: The gauge is green.
  reactions:
  - required item: oxygen bottle
    message: The gauge swings to green.
    id: aired
- name: pod console
  room: pod bay
  message: 'Stencilled above it: PETREL, POD 1. It takes the authorisation word, once the pod has power and air.'
  lock:
    answer: lertep
    message: AUTHORISED. The clamps let go.
    when: powered and aired
    not yet message: The pod needs both a power cell and oxygen first.
    ending: out
items:
- name: meal tray
  message: Flat and stiff.
- name: sealant
  message: Spread on a patch before applying.
- name: sticky tray
  message: A serviceable hull patch.
- name: screwdriver
  message: Cross-headed.
- name: shears
  message: For cutting cargo straps.
- name: power cell
  message: Standard size, fully charged.
- name: oxygen bottle
  message: Full.
combinations:
- item1: meal tray
  item2: sealant
  resultItem: sticky tray
  message: You coat the tray with sealant.
endings:
- name: out
  kind: good
  message: The Petrel dwindles behind you. A tug is already answering your beacon.
