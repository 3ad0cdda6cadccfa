character: {en: Night guest, ja: 夜の客}
task:
  en: Take the night guest's order, and serve it from the inn's menu.
  ja: 夜の客の注文を聞き、宿の献立から出す。

slots:
  dish:
    name: {en: [dish, food, meal, eat], ja: [料理, 食事, 食べ物]}
    values:
      soup: [soup, broth, スープ]
      stew: [stew, シチュー]
      noodles: [noodles, うどん, 麺]
      dumplings: [dumplings, 餃子, ぎょうざ]
    templates:
      wish: ["I could do with some {value}.", "{value}をいただきたい。"]
  filling:
    name: {en: [filling, ingredient], ja: [具, 具材, 中身]}
    values:
      mushroom: [mushroom, mushrooms, きのこ]
      chicken: [chicken, 鶏肉]
      fish: [fish, 魚]
      pumpkin: [pumpkin, かぼちゃ]
    templates:
      wish: ["Make it with {value}.", "具は{value}で。"]
      question: ["What is in it?", "具は何かな？"]
  spice:
    name: {en: [spice, spicy, seasoning, heat], ja: [辛さ, 味付け]}
    values: {mild: 甘口, peppery: 中辛, fiery: 激辛}
    templates:
      wish: ["I like it {value}.", "辛さは{value}がいい。"]
      question: ["How spicy is it?", "辛さはどのくらいかな？"]
      answer: ["It is {value}.", "辛さは{value}です。"]
  drink:
    name: {en: [drink, beverage], ja: [飲み物, ドリンク]}
    values: {tea: お茶, cider: りんご酒, milk: 牛乳}
    templates:
      wish: ["And {value} to drink.", "飲み物は{value}を。"]
      question: ["What drink comes with it?", "飲み物は何が付くのかな？"]
      answer: ["It comes with {value}.", "{value}が付きます。"]
  portions:
    name: {en: [number of portions, portion, serving, how many], ja: [数, 何人前, 人数, いくつ]}
    listed: false
    values: {one: [one, "1", 一人前], two: [two, "2", 二人前], three: [three, "3", 三人前]}
    templates:
      wish: ["Enough for {value}, please.", "{value}頼む。"]
  price:
    name: {en: [price, cost, how much], ja: [値段, 代金, 料金, いくら]}
    values: {3 coins: 銅貨3枚, 4 coins: 銅貨4枚, 5 coins: 銅貨5枚, 6 coins: 銅貨6枚}
    templates:
      wish: ["I will pay {value}.", "{value}なら払おう。"]
      question: ["What does it cost?", "値段はいくらかな？"]
  wait:
    name: {en: [wait, time, how long], ja: [待ち時間, 時間]}
    values: {ten minutes: 10分, twenty minutes: 20分, half an hour: 30分}
    templates:
      wish: ["I can wait {value}.", "{value}なら待とう。"]
      question: ["How long is the wait?", "待ち時間はどのくらいかな？"]

opening_slots: [dish]
rule_slots: [dish, filling, spice, portions]

templates:
  indifferent: ["Any {slot} will do.", "{slot}は何でもいい。"]
  ready: ["Can you bring me that?", "用意してもらえるかな？"]
  thanks: ["Ah, that smells right.", "ああ、いい匂いだ。"]
  deny: ["No, that is not my order.", "いや、頼みたいのはそれではない。"]
  farewell: ["The first warm meal in days. I owe you a favour.", "何日ぶりかの温かい食事だ。恩に着るよ。"]

knowledge_base:
  - {dish: soup, filling: mushroom, spice: mild, drink: tea, price: 3 coins, wait: ten minutes}
  - {dish: soup, filling: mushroom, spice: peppery, drink: cider, price: 4 coins, wait: ten minutes}
  - {dish: soup, filling: fish, spice: fiery, drink: milk, price: 5 coins, wait: twenty minutes}
  - {dish: soup, filling: pumpkin, spice: mild, drink: milk, price: 3 coins, wait: ten minutes}
  - {dish: soup, filling: pumpkin, spice: mild, drink: tea, price: 3 coins, wait: twenty minutes}
  - {dish: stew, filling: chicken, spice: mild, drink: cider, price: 6 coins, wait: half an hour}
  - {dish: stew, filling: chicken, spice: fiery, drink: milk, price: 6 coins, wait: half an hour}
  - {dish: stew, filling: fish, spice: peppery, drink: cider, price: 5 coins, wait: twenty minutes}
  - {dish: stew, filling: pumpkin, spice: peppery, drink: tea, price: 4 coins, wait: half an hour}
  - {dish: noodles, filling: chicken, spice: peppery, drink: tea, price: 4 coins, wait: ten minutes}
  - {dish: noodles, filling: mushroom, spice: fiery, drink: tea, price: 4 coins, wait: ten minutes}
  - {dish: noodles, filling: mushroom, spice: fiery, drink: milk, price: 5 coins, wait: ten minutes}
  - {dish: noodles, filling: fish, spice: mild, drink: cider, price: 5 coins, wait: twenty minutes}
  - {dish: dumplings, filling: chicken, spice: fiery, drink: cider, price: 5 coins, wait: twenty minutes}
  - {dish: dumplings, filling: pumpkin, spice: mild, drink: tea, price: 3 coins, wait: half an hour}
  - {dish: dumplings, filling: mushroom, spice: peppery, drink: milk, price: 4 coins, wait: twenty minutes}

goals:
  - wants: {dish: stew, filling: fish, portions: two}
    asks: [price]
  - wants: {dish: soup, filling: mushroom, spice: peppery, portions: one}
  - wants: {dish: noodles, filling: mushroom, spice: fiery, drink: milk, portions: one}
  - wants: {dish: dumplings, spice: mild, portions: three}
    asks: [filling, wait]
  - wants: {dish: stew, filling: chicken, spice: fiery, portions: two}
  - wants: {dish: soup, filling: pumpkin, drink: tea, portions: two}
    asks: [wait]
  - wants: {dish: noodles, filling: fish, spice: mild, portions: three}
  - wants: {dish: dumplings, filling: chicken, portions: one}
    asks: [spice, drink, price]
  - wants: {dish: stew, price: 4 coins, portions: one}
    asks: [filling]
  - wants: {dish: dumplings, filling: mushroom, spice: peppery, portions: two}
  - wants: {dish: noodles, spice: peppery, wait: ten minutes, portions: two}
  - wants: {dish: soup, spice: fiery, portions: three}
    asks: [drink, price]
