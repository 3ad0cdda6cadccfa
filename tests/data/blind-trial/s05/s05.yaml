premise: You came to collect some wedding invitations, and old Mr Pell has locked up the print shop and gone home. Get out.
rooms:
- name: shop
  message: A counter, a street door, and the smell of ink. The press room is behind.
  exits:
  - to: press room
- name: press room
  message: An iron hand press fills the room. The paper store is beyond it.
  exits:
  - to: paper store
    when: stored
    not yet message: The store door is locked.
- name: paper store
  message: Reams rise to the ceiling.
objects:
- name: street door
  room: shop
  message: Locked, with a large keyhole. There is also a bolt at the very top, out of reach.
  descriptions:
  - when: unbolted
    message: The bolt is drawn. It still needs its key.
  reactions:
  - required item: stool
    message: You climb up and draw the bolt.
    id: unbolted
  - required item: door key
    message: The key turns.
    when: unbolted
    not yet message: The top bolt is still shot.
    ending: out
- name: cash box
  room: shop
  message: A four-digit lock. Something like a key slides about inside.
  lock:
    answer: '4526'
    message: Among the coins lies the door key.
    item to retrieve: door key
    id: cash
  descriptions:
  - when: cash
    message: Only coins.
- name: portrait
  room: shop
  message: Josiah Pell, founder. "A man measured in all he said."
- name: shop sign
  room: shop
  message: 'Gilt letters: GOOD WORDS GO SLOWLY.'
- name: counter
  room: shop
  message: Your invitations are not ready.
  reactions:
  - message: You take a sheet of blank paper and a paper knife.
    item to retrieve:
    - blank paper
    - paper knife
- name: parcel
  room: shop
  message: Tied tightly with string, too tough to snap. It is labelled PRINTING INK.
  descriptions:
  - when: cutopen
    message: Empty wrapping.
  reactions:
  - required item: paper knife
    message: You cut the string and take out a tin of ink.
    item to retrieve: ink
    id: cutopen
- name: drying line
  room: press room
  message: Pegs and rags.
  reactions:
  - message: A clean ink roller hangs at the end.
    item to retrieve: roller
- name: press
  room: press room
  message: 'A line of worn type is locked in the bed, too small and dull to read. A card says: "Store password. Ink the type, lay the paper, pull."'
  reactions:
  - required item: inked roller
    message: The type gleams black.
    id: inked
  - required item: blank paper
    message: You lay the sheet on the type. Now pull.
    when: inked
    not yet message: Ink the type first.
    id: laid
  - verb: pull
    message: You peel off a proof. It reads QUARTO.
    when: laid
    not yet message: It needs ink and paper first.
    item to retrieve: proof
    id: proofed
    repeat: false
  - required item: ink
    message: The ink has to be spread with a roller.
    keep item: true
    repeat: true
  - required item: roller
    message: The roller has no ink on it.
    keep item: true
    repeat: true
- name: store door
  room: press room
  message: It has a six-letter lock.
  lock:
    answer: quarto
    message: The store opens.
    id: stored
    when: proofed
    not yet message: Guessing is no use. Print the password on the press first.
  descriptions:
  - when: stored
    message: Open.
- name: type cabinet
  room: press room
  message: Shallow drawers of lead letters, all in their places.
- name: paper stacks
  room: paper store
  message: Cream, ivory and white.
  reactions:
  - message: Behind them is a tall stool.
    item to retrieve: stool
- name: guillotine
  room: paper store
  message: Chained up, fortunately.
items:
- name: blank paper
  message: Good thick stock.
- name: paper knife
  message: Sharp.
- name: ink
  message: Stiff black ink, to be spread on a roller.
- name: roller
  message: It needs ink.
- name: inked roller
  message: Evenly coated.
- name: proof
  message: It reads QUARTO.
- name: stool
  message: Tall enough to reach the top of a door.
- name: door key
  message: Large and iron.
combinations:
- item1: ink
  item2: roller
  resultItem: inked roller
  message: You work the ink over the roller.
endings:
- name: out
  kind: good
  message: You leave a black thumbprint on the door, and go home.
