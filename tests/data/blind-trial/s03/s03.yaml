premise: You lingered on the last tour of the museum submarine Narwhal, and they have shut the hatch. Get out through the conning tower.
rooms:
- name: control room
  message: Pipes, wheels and gauges. The mess is aft, and the torpedo room forward.
  exits:
  - to: mess
  - to: torpedo room
    when: freed
    not yet message: The bulkhead door is shut.
- name: mess
  message: A table for twelve in a space for four.
- name: torpedo room
  message: Long shapes lie in racks.
objects:
- name: bulkhead door
  room: control room
  message: Its wheel is stiff with rust. It needs oil, and then a hard turn.
  descriptions:
  - when: freed
    message: Open.
  - when: oiled
    message: Oiled. Turn the wheel.
  reactions:
  - required item: sardine oil
    message: The oil creeps into the thread. Now turn the wheel.
    id: oiled
  - verb: turn
    message: The wheel gives, and the door opens.
    when: oiled
    not yet message: It will not budge dry.
    id: freed
    repeat: false
- name: signal locker
  room: control room
  message: A steel locker marked TOWER HATCH HANDLE. It has four coloured buttons, and takes five presses.
  lock:
    sequence:
    - white
    - red
    - white
    - green
    - blue
    choices:
    - blue
    - green
    - red
    - white
    message: The locker opens. You take the hatch handle.
    item to retrieve: hatch handle
    id: signal
  descriptions:
  - when: signal
    message: Empty.
- name: periscope
  room: control room
  message: You see the quay. On the harbour wall is painted BERTH 58.
- name: ladder mount
  room: control room
  message: Two hooks under the tower hatch, where a ladder should hang.
  descriptions:
  - when: hung
    message: The ladder is up.
  reactions:
  - required item: ladder
    message: You hang the ladder. The hatch is within reach.
    objects to show: tower hatch
    id: hung
- name: tower hatch
  room: control room
  message: Its handle has been taken off the spindle. With that fitted, you could open it.
  hidden: true
  descriptions:
  - when: fitted
    message: Ready to open.
  reactions:
  - required item: hatch handle
    message: The handle fits. Now open the hatch.
    id: fitted
  - verb: open
    message: You heave it up.
    when: fitted
    not yet message: There is nothing to grip.
    ending: out
- name: larder
  room: mess
  message: Mostly plaster loaves.
  reactions:
  - message: 'The guide''s lunch is real: a tin of sardines in oil.'
    item to retrieve: sardine tin
- name: cutlery drawer
  room: mess
  message: It rattles.
  reactions:
  - message: You find a tin opener.
    item to retrieve: tin opener
- name: crew photograph
  room: mess
  message: '"The Narwhal and her crew of 31."'
- name: bunk
  room: mess
  message: Narrow as a shelf.
  reactions:
  - message: Under the pillow is a torch.
    item to retrieve: torch
- name: bilge
  room: torpedo room
  message: A black gap under the deck plates. You cannot see into it without a light.
  descriptions:
  - when: bilgelit
    message: Nothing else is down there.
  reactions:
  - required item: torch
    message: The beam finds a spanner, and you fish it out.
    item to retrieve: spanner
    id: bilgelit
- name: torpedo rack
  room: torpedo room
  message: The tower ladder is clamped to the rack by two big nuts.
  descriptions:
  - when: unbolted
    message: The clamps are off.
  reactions:
  - required item: spanner
    message: The nuts come off. A padlocked cable still holds the ladder.
    objects to show: cable lock
    id: unbolted
- name: cable lock
  room: torpedo room
  message: 'Four digits. The tag says: "our berth, then our crew".'
  lock:
    answer: '5831'
    message: The cable falls away, and you take the ladder.
    item to retrieve: ladder
    objects to hide: cable lock
  hidden: true
items:
- name: sardine tin
  message: Sardines in plenty of oil. It has no ring pull.
- name: tin opener
  message: It works.
- name: sardine oil
  message: An open tin, swimming in oil.
- name: torch
  message: Bright enough.
- name: spanner
  message: For big nuts.
- name: ladder
  message: Short, with a loop at the top of each side.
- name: hatch handle
  message: A steel bar with a square hole.
combinations:
- item1: sardine tin
  item2: tin opener
  resultItem: sardine oil
  message: You open the tin. It is swimming in oil.
endings:
- name: out
  kind: good
  message: Gulls, rain, and all the air you could want.
