premise: The fair has closed and you are still inside the fence. The only way out is the exit turnstile.
rooms:
- name: midway
  message: Dark stalls line the way. The carousel and the ghost train are near, and so is the exit.
  exits:
  - to: carousel
  - to: ghost train
    when: has backstage pass
    not yet message: A barrier with a card reader bars the way. It wants a backstage pass.
- name: carousel
  message: Painted animals hang in mid-leap.
- name: ghost train
  message: Cotton cobwebs brush your face.
objects:
- name: turnstile
  room: midway
  message: It takes an exit ticket. Then you push.
  descriptions:
  - when: ticketed
    message: Released. Push it.
  reactions:
  - required item: exit ticket
    message: It clicks. Push!
    id: ticketed
  - verb: push
    message: The bars go round.
    when: ticketed
    not yet message: It wants an exit ticket.
    ending: out
- name: sweet stall
  room: midway
  message: The shutter does not quite close.
  reactions:
  - message: You reach a toffee apple and a paper windmill.
    item to retrieve:
    - toffee apple
    - paper windmill
- name: duck pond
  room: midway
  message: One plastic duck bobs in the middle, out of reach. It has a ring on its head and a key taped to its back.
  descriptions:
  - when: hooked
    message: Still water.
  reactions:
  - required item: duck pole
    message: You hook the duck and peel off the key.
    item to retrieve: booth key
    id: hooked
  - required item: cane
    message: The bare cane only pushes it about. It needs a hook.
    keep item: true
    repeat: true
- name: coconut shy
  room: midway
  message: The coconuts are nailed on. You knew it.
  reactions:
  - message: You take a bamboo cane and a wooden ball.
    item to retrieve:
    - cane
    - wooden ball
- name: ticket booth
  room: midway
  message: Locked, with a small keyhole.
  descriptions:
  - when: booth
    message: Nothing else here.
  reactions:
  - required item: booth key
    message: Inside are a backstage pass and a note. There are no tickets.
    item to retrieve:
    - backstage pass
    - note
    id: booth
- name: animals
  room: carousel
  message: 'Each has a number on its saddle: the ostrich 3, the tiger 8, the pig 1, the zebra 6.'
- name: band organ
  room: carousel
  message: Its doors hang open.
  reactions:
  - message: You find a screw-in cup hook and a rubber ball.
    item to retrieve:
    - cup hook
    - rubber ball
- name: coffin
  room: ghost train
  message: 'Marked SPARES, with a three-digit padlock. Chalked on the lid: "zebra, ostrich, tiger".'
  lock:
    answer: '638'
    message: The lid creaks. Inside is a fuse.
    item to retrieve: fuse
    id: spares
  descriptions:
  - when: spares
    message: Empty.
- name: fuse board
  room: ghost train
  message: The holder marked CLOWN is empty. There is a main switch to throw.
  descriptions:
  - when: lit
    message: It hums.
  - when: fused
    message: The fuse is in. Throw the switch.
  reactions:
  - required item: fuse
    message: The fuse snaps in. Now throw the switch.
    id: fused
  - verb: throw
    message: The clown's eyes light up.
    when: fused
    not yet message: Nothing happens without the fuse.
    id: lit
    repeat: false
- name: skeleton
  room: ghost train
  message: Plastic, and missing a foot.
- name: clown head
  room: ghost train
  message: 'A huge electric face, switched off. Its sign says: "A BALL IN MY MOUTH WINS YOUR TICKET HOME!"'
  descriptions:
  - when: won
    message: It grins.
  - when: lit
    message: 'Its eyes glow. Its sign says: "A BALL IN MY MOUTH WINS YOUR TICKET HOME!"'
  reactions:
  - required item: toffee apple
    message: The jaws clap shut, and a ticket curls out.
    when: lit
    not yet message: The clown has no power.
    item to retrieve: exit ticket
    id: won
  - required item: wooden ball
    message: The ball rolls back out.
    keep item: true
    repeat: true
  - required item: rubber ball
    message: The ball rolls back out.
    keep item: true
    repeat: true
items:
- name: toffee apple
  message: Sticky.
- name: paper windmill
  message: Pink and green.
- name: cane
  message: Long, with a small screw hole in its tip.
- name: cup hook
  message: It would screw into something.
- name: duck pole
  message: A cane with a hook.
- name: wooden ball
  message: Hard and chipped.
- name: rubber ball
  message: Red and bouncy.
- name: booth key
  message: Marked BOOTH.
- name: backstage pass
  message: It gets you into the ghost train.
- name: note
  message: '"Out of exit tickets. The clown in the ghost train has some. Power him up and pop a ball in. Nothing else will do."'
- name: fuse
  message: Thirteen amps.
- name: exit ticket
  message: LET ONE OUT.
combinations:
- item1: cane
  item2: cup hook
  resultItem: duck pole
  message: You screw the hook into the cane.
endings:
- name: out
  kind: good
  message: The turnstile clacks behind you. You can still hear the organ in your head.
