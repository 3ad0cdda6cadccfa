premise: The show is over and the marionette theatre has been locked with you inside. Get out by the loading door.
rooms:
- name: auditorium
  message: Forty small red seats face a curtained stage. A side door leads to the workshop.
  exits:
  - to: workshop
  - to: stage
    when: raised
    not yet message: The heavy fire curtain is down.
- name: workshop
  message: Half-carved heads watch from the walls.
- name: stage
  message: A painted world, chest high. The loading door is at the back.
objects:
- name: seats
  room: auditorium
  message: Sweet wrappers everywhere.
  reactions:
  - message: Someone has dropped a brass token.
    item to retrieve: token
- name: fortune teller
  room: auditorium
  message: An automaton in a glass case. "One token, one gift."
  descriptions:
  - when: paid
    message: She has gone back to sleep.
  reactions:
  - required item: token
    message: She nods, and a small key drops into the tray.
    item to retrieve: small key
    id: paid
- name: playbill
  room: auditorium
  message: '"THE MILLER''S LUCK. Act One: the Goose is stolen. Act Two: the Wolf is tricked. Act Three: the Miller is tried. Act Four: the King is sorry."'
- name: curtain winch
  room: auditorium
  message: It raises the fire curtain, but its drive belt is missing. Any loop of leather would do. There is a handle to wind.
  descriptions:
  - when: raised
    message: The curtain is up.
  - when: belted
    message: Ready to wind.
  reactions:
  - required item: buckled belt
    message: The belt fits round both wheels. Now wind it.
    id: belted
  - verb: wind
    message: The curtain rises.
    when: belted
    not yet message: The handle spins uselessly without a belt.
    id: raised
    repeat: false
  - required item: strap
    message: The strap needs a buckle to close it into a loop.
    keep item: true
    repeat: true
- name: piano
  room: auditorium
  message: An upright with yellow keys.
- name: costume trunk
  room: workshop
  message: It has a small keyhole.
  descriptions:
  - when: trunk
    message: Only tiny gowns.
  reactions:
  - required item: small key
    message: Under the tiny gowns lies a full-sized leather strap.
    item to retrieve: strap
    id: trunk
- name: carving bench
  room: workshop
  message: Deep in shavings.
  reactions:
  - message: You sift out a buckle and a pair of pliers.
    item to retrieve:
    - buckle
    - pliers
- name: prop basket
  room: workshop
  message: Odds and ends from old shows.
  reactions:
  - message: You take a wooden fish, a tin trumpet and a paper rose.
    item to retrieve:
    - wooden fish
    - tin trumpet
    - paper rose
- name: glue pot
  room: workshop
  message: Set hard.
- name: puppet rail
  room: stage
  message: 'Four marionettes hang here, each with a cord that works a catch in the back wall. A label says: "Take your bows in the order of the acts."'
  lock:
    sequence:
    - goose
    - wolf
    - miller
    - king
    choices:
    - goose
    - king
    - miller
    - wolf
    message: The backcloth rolls up and bares the loading door.
    objects to show: loading door
    id: bowed
  descriptions:
  - when: bowed
    message: They have taken their bows.
- name: stage moon
  room: stage
  message: A round plywood moon, painted silver.
  reactions:
  - required item: wooden fish
    message: The moon tips forward, and an iron crank falls from behind it.
    item to retrieve: door crank
- name: stage windmill
  room: stage
  message: A plywood windmill with canvas sails.
- name: stage castle
  room: stage
  message: A plywood castle with three turrets.
- name: stage forest
  room: stage
  message: A row of plywood firs.
- name: loading door
  room: stage
  message: A roller door. Its catch is tied with twisted wire, and the socket for its crank is empty.
  hidden: true
  descriptions:
  - when: unwired
    message: The catch is free. The socket for its crank is empty.
  reactions:
  - required item: pliers
    message: You untwist the wire.
    keep item: true
    id: unwired
  - required item: door crank
    message: The door rattles up.
    when: unwired
    not yet message: The wire still holds the catch.
    ending: out
items:
- name: token
  message: Good for one fortune.
- name: small key
  message: Its tag says COSTUMES.
- name: strap
  message: A leather belt that has lost its buckle.
- name: buckle
  message: A belt buckle.
- name: buckled belt
  message: A closed loop of leather.
- name: pliers
  message: Good for wire.
- name: wooden fish
  message: A carved trout.
- name: tin trumpet
  message: A toy.
- name: paper rose
  message: A little faded.
- name: door crank
  message: For a roller door.
combinations:
- item1: strap
  item2: buckle
  resultItem: buckled belt
  message: You buckle the strap into a loop.
endings:
- name: out
  kind: good
  message: You duck out into the alley. Behind you, something small applauds.
