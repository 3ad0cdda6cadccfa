premise: You won too much at cards on the riverboat Delta Belle, and they have locked you in a stateroom. Get off the boat.
rooms:
- name: stateroom
  message: Red plush and one door.
  exits:
  - to: saloon
    when: dooropen
    not yet message: The door is locked.
- name: saloon
  message: The players have gone to supper. A door leads out to the stern deck.
  exits:
  - to: stern deck
- name: stern deck
  message: The paddle wheel thrashes. A skiff hangs over the side.
objects:
- name: stateroom door
  room: stateroom
  message: The key has been left in the lock on the far side. There is a wide gap under the door. If something flat were slid under it, you could poke the key out with something thin.
  descriptions:
  - when: dooropen
    message: Open.
  - when: poked
    message: Locked, but you have the key.
  - when: papered
    message: The paper is in place. Now poke the key out with something thin.
  reactions:
  - required item: newspaper
    message: You slide the paper under the lock.
    id: papered
  - required item: hatpin
    message: The key drops on the paper, and you draw it in.
    when: papered
    not yet message: The key would fall out of reach. Put something under the door first.
    item to retrieve: room key
    id: poked
  - required item: room key
    message: The door opens.
    id: dooropen
- name: armchair
  room: stateroom
  message: Overstuffed.
  reactions:
  - message: A newspaper is wedged behind the cushion.
    item to retrieve: newspaper
- name: hatbox
  room: stateroom
  message: A previous guest left it.
  reactions:
  - message: In the hat is a long hatpin.
    item to retrieve: hatpin
- name: card table
  room: saloon
  message: A round table with one card face up at each of its four seats. At the north seat, a 7. At the east seat, a 4. At the south seat, a 9. At the west seat, a 2.
- name: purser's safe
  room: saloon
  message: 'Four digits. A slip is pasted on the door: "The cards, once round the table."'
  lock:
    answer: '9472'
    message: Inside are your winnings and a key marked DAVIT.
    item to retrieve:
    - winnings
    - davit key
    id: cracked
  descriptions:
  - when: cracked
    message: Empty.
- name: bar
  room: saloon
  message: Sticky with julep.
  reactions:
  - message: You take a fat cork and a lemon knife.
    item to retrieve:
    - fat cork
    - lemon knife
- name: wall trophy
  room: saloon
  message: A regatta prize.
  reactions:
  - message: It is a real oar. You lift it down.
    item to retrieve: oar
- name: skiff
  room: stern deck
  message: The bung is missing from the drain hole in its bottom. Once it is plugged and in the water, you will need an oar.
  descriptions:
  - when: lowered
    message: It is afloat. All you need is an oar.
  - when: plugged
    message: Watertight, but still hanging from the davit.
  reactions:
  - required item: whittled cork
    message: The cork fits tightly.
    id: plugged
  - required item: fat cork
    message: A little too fat. It needs cutting down.
    keep item: true
    repeat: true
  - required item: oar
    message: You drop aboard and shove off.
    when: lowered
    not yet message: The skiff is still hanging from the davit.
    ending: out
- name: davit
  room: stern deck
  message: The winch that would lower the skiff is padlocked.
  descriptions:
  - when: lowered
    message: The ropes hang slack.
  - when: unchained
    message: Unlocked. You can lower the skiff.
  reactions:
  - required item: davit key
    message: The padlock comes off. You can lower the skiff.
    id: unchained
  - verb: lower
    message: The skiff settles on the river.
    when: unchained and plugged
    not yet message: The padlock must be off, and the skiff watertight.
    id: lowered
    repeat: false
items:
- name: newspaper
  message: Broad and flat.
- name: hatpin
  message: Long and thin.
- name: room key
  message: For the stateroom.
- name: fat cork
  message: From a demijohn. It could be cut to size.
- name: lemon knife
  message: Small and sharp.
- name: whittled cork
  message: A neat bung.
- name: oar
  message: Gilded, but sound.
- name: winnings
  message: Honestly come by, mostly.
- name: davit key
  message: For a padlock.
combinations:
- item1: fat cork
  item2: lemon knife
  resultItem: whittled cork
  message: You pare the cork down.
endings:
- name: out
  kind: good
  message: The Delta Belle churns on round the bend without you.
