premise: You wandered off from the wine tasting, and the cellars have been shut for the night. Get up to the yard by the barrel hoist.
rooms:
- name: tasting room
  message: Spittoons and upturned glasses. Steps lead down to the vault.
  exits:
  - to: vault
    when: has lit candle
    not yet message: The steps are pitch dark. You need a light.
- name: vault
  message: Barrels recede into the dark. The hoist room is at the far end.
  exits:
  - to: hoist room
- name: hoist room
  message: A wooden platform stands under a shaft.
objects:
- name: tasting table
  room: tasting room
  message: Crumbs and rings.
  reactions:
  - message: You take a candle and a corkscrew.
    item to retrieve:
    - candle
    - corkscrew
- name: ashtray
  room: tasting room
  message: Someone has been breaking the rules.
  reactions:
  - message: They left a lighter.
    item to retrieve: lighter
- name: estate history
  room: tasting room
  message: '"1887: the estate is founded. 1904: the vault is dug. 1923: our first gold medal. 1938: the chapel vineyard is bought. 1952: the great frost. 1976: the great drought."'
- name: display bottle
  room: tasting room
  message: An empty magnum, fixed to its stand and firmly corked. A little key lies inside.
  descriptions:
  - when: fished
    message: Empty.
  - when: uncorked
    message: Uncorked. A steel key lies at the bottom, out of reach.
  reactions:
  - required item: corkscrew
    message: The cork pops. The key lies at the bottom, far beyond your fingers. It looks like steel.
    id: uncorked
  - required item: magnet on twine
    message: You lower the magnet and draw up the key.
    when: uncorked
    not yet message: The cork is in the way.
    item to retrieve: hoist key
    id: fished
  - required item: magnet
    message: You would only lose it in the bottle. It needs a line.
    keep item: true
    repeat: true
- name: notice board
  room: vault
  message: Cleaning rotas.
  reactions:
  - message: One is held up by a small, strong magnet. You take that.
    item to retrieve: magnet
- name: reserve cage
  room: vault
  message: 'The cooper''s mallet lies inside, among the best bottles. The four-digit padlock has a tag: "Code: the year the estate was founded."'
  lock:
    answer: '1952'
    message: The cage opens. You take the mallet.
    item to retrieve: mallet
    id: caged
  descriptions:
  - when: caged
    message: Open. You leave the bottles alone.
- name: vine basket
  room: vault
  message: Pruning things.
  reactions:
  - message: You take a length of twine.
    item to retrieve: twine
- name: full barrel
  room: hoist room
  message: It sits on the hoist platform, held by a wedge driven in too hard to pull out. With the wedge knocked away you could roll it off.
  descriptions:
  - when: cleared
    message: It is out of the way.
  - when: knocked
    message: It is free to roll.
  reactions:
  - required item: mallet
    message: The wedge flies out. Now roll the barrel.
    id: knocked
  - verb: roll
    message: It rumbles off the platform.
    when: knocked
    not yet message: The wedge holds it.
    id: cleared
    repeat: false
- name: hoist
  room: hoist room
  message: It has a key switch, and room to ride if the platform is clear.
  descriptions:
  - when: live
    message: Switched on. Ride it when the platform is clear.
  reactions:
  - required item: hoist key
    message: A green lamp comes on.
    id: live
  - verb: ride
    message: The platform lurches upward.
    when: live and cleared
    not yet message: It needs its key, and the barrel must come off.
    ending: out
items:
- name: candle
  message: Unlit.
- name: lighter
  message: It works.
- name: lit candle
  message: A steady flame.
- name: corkscrew
  message: A waiter's friend.
- name: magnet
  message: Slim enough for a bottle neck, with an eyelet for a line.
- name: twine
  message: An arm long.
- name: magnet on twine
  message: A tiny fishing line.
- name: hoist key
  message: Marked HOIST.
- name: mallet
  message: Heavy oak.
combinations:
- item1: candle
  item2: lighter
  resultItem: lit candle
  message: The wick takes.
- item1: magnet
  item2: twine
  resultItem: magnet on twine
  message: You tie the twine to the magnet.
endings:
- name: out
  kind: good
  message: You rise into the moonlit yard like a good vintage.
