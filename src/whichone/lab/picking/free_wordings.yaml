# Model-written ways to ask for an object. They share no source with the grammar, and the parser never trains on them.
# {it} is the object's description, {thing} its noun phrase without an article, {other} a landmark's description.
request:
  - "I'm after {it}"
  - "be a dear and pass me {it}"
  - "{it}, if you don't mind"
  - "ok robot, go ahead and lift {it}"
  - "any chance you could get {it} for me?"
  - "let's have {it} next"
  - "what I need is {it}"
  - "mind grabbing {it}?"
  - "right, now take {it} off the table"
  - "hey, snag {it} for me would you"
  - "I'd love {it}, thanks"
  - "see {it}? pick that up"
  - "time to pick up {it}"
  - "um, could I get {it} please"
  - "your next job is to fetch {it}"
  - "{it} is the one I want"
  - "reach over and get {it}"
  - "pls grab {it}"
  - "can you lift {it} up for me"
  - "just hand {it} over"
coloured:
  - "{colour} {noun}"
  - "{colour} {noun}"
  - "{colour}-coloured {noun}"
  - "{colour} looking {noun}"
  - "{noun} that's {colour}"
  - "{noun} in {colour}"
  - "mostly {colour} {noun}"
ranked:
  left: ["the {thing} furthest over to the left", "whichever {thing} is most to the left", "the far left {thing}",
         "the first {thing} counting from the left", "the left-most {thing}"]
  right: ["the {thing} furthest over to the right", "whichever {thing} is most to the right", "the far right {thing}",
          "the first {thing} counting from the right", "the right-most {thing}"]
  front: ["the {thing} right at the front", "the {thing} that's furthest forward", "the {thing} up front",
          "the front-most {thing}"]
  back: ["the {thing} way at the back", "the {thing} that's furthest back", "the rear {thing}",
         "whichever {thing} sits most towards the back"]
  near: ["the {thing} closest to where I am", "whichever {thing} is nearest me", "the nearer {thing}",
         "the {thing} that's the least far from me"]
  far: ["the {thing} furthest from where I am", "whichever {thing} is farthest off", "the most distant {thing}",
        "the {thing} that's farthest away from me"]
toward:
  left: ["the {thing} over on the left", "the left-hand {thing}", "the {thing} off to my left",
         "that {thing} on the left half of the table"]
  right: ["the {thing} over on the right", "the right-hand {thing}", "the {thing} off to my right",
          "that {thing} on the right half of the table"]
related:
  left_of: ["the {thing} sitting to the left of {other}", "that {thing} over on the left side of {other}",
            "the {thing} you can see left of {other}", "whichever {thing} is leftward of {other}",
            "the {thing} that has {other} on its right"]
  right_of: ["the {thing} sitting to the right of {other}", "that {thing} over on the right side of {other}",
             "the {thing} you can see right of {other}", "whichever {thing} is rightward of {other}",
             "the {thing} that has {other} on its left"]
  behind: ["the {thing} tucked in behind {other}", "that {thing} back behind {other}",
           "the {thing} on the far side of {other}", "the {thing} I left behind {other}",
           "the {thing} with {other} in front of it"]
  in_front_of: ["the {thing} sitting out in front of {other}", "that {thing} on this side of {other}",
                "the {thing} someone put in front of {other}", "the {thing} with {other} behind it"]
  closer_than: ["the {thing} that's nearer to me than {other}", "whichever {thing} is closer than {other}",
                "the {thing} that isn't as far away as {other}"]
  further_than: ["the {thing} that's further off than {other}", "whichever {thing} is farther away than {other}",
                 "the {thing} sitting further from me than {other}"]
  bigger_than: ["the {thing} that's a good bit bigger than {other}", "whichever {thing} is larger than {other}",
                "the {thing} that is bulkier than {other}"]
  smaller_than: ["the {thing} that's a good bit smaller than {other}", "whichever {thing} is tinier than {other}",
                 "the {thing} that isn't as big as {other}"]
  taller_than: ["the {thing} that stands taller than {other}", "whichever {thing} is taller than {other}"]
  shorter_than: ["the {thing} that's not as tall as {other}", "whichever {thing} is shorter than {other}"]
  next_to: ["the {thing} right up by {other}", "that {thing} sitting alongside {other}",
            "the {thing} over near {other}", "the {thing} I set down beside {other}",
            "the {thing} with {other} next to it"]
  "on": ["the {thing} perched on {other}", "that {thing} sitting up on top of {other}"]
  under: ["the {thing} stuck underneath {other}", "the {thing} that has {other} on top of it"]
  inside: ["the {thing} down inside {other}", "that {thing} someone dropped in {other}"]
  contains: ["the {thing} that has {other} in it", "the {thing} holding {other}"]
put: ["put {it} {there}", "could you set {it} down {there}", "stick {it} {there}", "move {it} {there}", "place {it} {there}"]
take: ["pick up {it}", "grab {it}", "lift {it}", "get {it} for me"]
then: ["{first}, then {second}", "first {first} and then {second}", "{first}, and after that {second}",
       "{first} and {second}", "{first}. Next, {second}"]
there:
  left_of: ["to the left of {other}", "on the left side of {other}", "left of {other}"]
  right_of: ["to the right of {other}", "on the right side of {other}", "right of {other}"]
  in_front_of: ["in front of {other}", "just in front of {other}"]
  behind: ["behind {other}", "back behind {other}"]
  next_to: ["next to {other}", "right beside {other}"]
  inside: ["in {other}", "into {other}", "inside {other}"]
