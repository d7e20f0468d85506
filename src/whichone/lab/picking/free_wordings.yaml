# Model-written ways to ask for an object, by two writers that saw no grammar. The parser never trains on them, but
# the grammar was widened where it failed on the first writer's. Those come first in each list, and are about half.
# {it} is the object's description, {thing} its noun phrase without an article, {other} a landmark's description.
request: ["I'm after {it}", "be a dear and pass me {it}", "{it}, if you don't mind", "ok robot, go ahead and lift {it}",
  "any chance you could get {it} for me?", "let's have {it} next", "what I need is {it}", "mind grabbing {it}?",
  "right, now take {it} off the table", "hey, snag {it} for me would you", "I'd love {it}, thanks",
  "see {it}? pick that up", "time to pick up {it}", "um, could I get {it} please", "your next job is to fetch {it}",
  "{it} is the one I want", "reach over and get {it}", "pls grab {it}", "can you lift {it} up for me",
  "just hand {it} over", "Pick up {it}.", "Can you hand me {it}?", "Grab {it}.", "Pass me {it}, please.",
  "Give me {it}.", "Could you get {it} for me?", "Please pick up {it}.", "Bring me {it}.", "get me {it}",
  "Can you grab {it} for me, please?", "I need {it}.", "Hand me {it}.", "Would you mind passing me {it}?",
  "Hey robot, fetch {it}.", "Can I have {it}, please?", "I'd like {it}, please.", "can you pick up {it}",
  "Could you please pass {it} over here?", "Okay, go ahead and grab {it}.", "Do me a favour and hand me {it}.",
  "Just give me {it}, thanks.", "I can't reach {it}, could you get it for me?", "Hi, I'd like you to pick up {it}.",
  "Grab me {it} real quick, would you?"]
coloured: ["{colour} {noun}", "{colour} {noun}", "{colour}-coloured {noun}", "{colour} looking {noun}",
  "{noun} that's {colour}", "{noun} in {colour}", "mostly {colour} {noun}", "{colour} {noun}", "{colour} {noun}",
  "{colour} {noun}", "{colour} {noun}", "{colour} {noun}", "{colour}-coloured {noun}", "{noun} that's {colour}"]
ranked:
  left: ["the {thing} furthest over to the left", "whichever {thing} is most to the left", "the far left {thing}",
    "the first {thing} counting from the left", "the left-most {thing}", "the leftmost {thing}",
    "the {thing} on the far left", "the {thing} furthest to the left", "the {thing} all the way on the left",
    "the first {thing} from the left"]
  right: ["the {thing} furthest over to the right", "whichever {thing} is most to the right", "the far right {thing}",
    "the first {thing} counting from the right", "the right-most {thing}", "the rightmost {thing}",
    "the {thing} on the far right", "the {thing} farthest to the right", "the {thing} all the way to the right",
    "the far right {thing}"]
  front: ["the {thing} right at the front", "the {thing} that's furthest forward", "the {thing} up front",
    "the front-most {thing}", "the front {thing}", "the {thing} at the very front", "the frontmost {thing}",
    "the {thing} closest to the front", "the {thing} that's furthest in front"]
  back: ["the {thing} way at the back", "the {thing} that's furthest back", "the rear {thing}",
    "whichever {thing} sits most towards the back", "the {thing} at the very back", "the {thing} furthest back",
    "the {thing} all the way in the back", "the back {thing}", "the rearmost {thing}"]
  near: ["the {thing} closest to where I am", "whichever {thing} is nearest me", "the nearer {thing}",
    "the {thing} that's the least far from me", "the closest {thing}", "the {thing} closest to me",
    "the nearest {thing}", "the {thing} nearest me", "the {thing} that's nearest to where I am"]
  far: ["the {thing} furthest from where I am", "whichever {thing} is farthest off", "the most distant {thing}",
    "the {thing} that's farthest away from me", "the farthest {thing}", "the {thing} furthest from me",
    "the {thing} farthest away", "the furthest {thing}", "the {thing} that's the furthest away from me"]
toward:
  left: ["the {thing} over on the left", "the left-hand {thing}", "the {thing} off to my left",
    "that {thing} on the left half of the table", "the {thing} on the left", "the left {thing}",
    "the {thing} on the left-hand side", "the {thing} over to the left"]
  right: ["the {thing} over on the right", "the right-hand {thing}", "the {thing} off to my right",
    "that {thing} on the right half of the table", "the {thing} on the right", "the {thing} on the right side",
    "the right-hand {thing}", "the {thing} that's over on the right"]
related:
  left_of: ["the {thing} sitting to the left of {other}", "that {thing} over on the left side of {other}",
    "the {thing} you can see left of {other}", "whichever {thing} is leftward of {other}",
    "the {thing} that has {other} on its right", "the {thing} to the left of {other}", "the {thing} left of {other}",
    "the {thing} on the left of {other}", "the {thing} that's to the left of {other}",
    "the {thing} on the left side of {other}", "the {thing} sitting just left of {other}"]
  right_of: ["the {thing} sitting to the right of {other}", "that {thing} over on the right side of {other}",
    "the {thing} you can see right of {other}", "whichever {thing} is rightward of {other}",
    "the {thing} that has {other} on its left", "the {thing} to the right of {other}", "the {thing} right of {other}",
    "the {thing} on the right of {other}", "the {thing} that is to the right of {other}",
    "the {thing} on the right-hand side of {other}", "the {thing} just to the right of {other}"]
  behind: ["the {thing} tucked in behind {other}", "that {thing} back behind {other}",
    "the {thing} on the far side of {other}", "the {thing} I left behind {other}",
    "the {thing} with {other} in front of it", "the {thing} behind {other}", "the {thing} that's behind {other}",
    "the {thing} just behind {other}", "the {thing} sitting behind {other}", "the {thing} in back of {other}",
    "the {thing} with {other} in front of it"]
  in_front_of: ["the {thing} sitting out in front of {other}", "that {thing} on this side of {other}",
    "the {thing} someone put in front of {other}", "the {thing} with {other} behind it",
    "the {thing} in front of {other}", "the {thing} that's in front of {other}",
    "the {thing} right in front of {other}", "the {thing} sitting in front of {other}",
    "the {thing} just in front of {other}", "the {thing} that has {other} behind it"]
  closer_than: ["the {thing} that's nearer to me than {other}", "whichever {thing} is closer than {other}",
    "the {thing} that isn't as far away as {other}", "the {thing} closer to me than {other}",
    "the {thing} that's closer than {other}", "the {thing} that's nearer to me than {other} is"]
  further_than: ["the {thing} that's further off than {other}", "whichever {thing} is farther away than {other}",
    "the {thing} sitting further from me than {other}", "the {thing} further away than {other}",
    "the {thing} that's farther from me than {other}", "the {thing} that is further away from me than {other} is"]
  bigger_than: ["the {thing} that's a good bit bigger than {other}", "whichever {thing} is larger than {other}",
    "the {thing} that is bulkier than {other}", "the {thing} that's bigger than {other}",
    "the {thing} larger than {other}", "the {thing} which is bigger than {other}"]
  smaller_than: ["the {thing} that's a good bit smaller than {other}", "whichever {thing} is tinier than {other}",
    "the {thing} that isn't as big as {other}", "the {thing} that's smaller than {other}",
    "the {thing} smaller than {other}", "the {thing} that is smaller in size than {other}"]
  taller_than: ["the {thing} that stands taller than {other}", "whichever {thing} is taller than {other}",
    "the {thing} that's taller than {other}", "the {thing} taller than {other}",
    "the {thing} that stands taller than {other}"]
  shorter_than: ["the {thing} that's not as tall as {other}", "whichever {thing} is shorter than {other}",
    "the {thing} that's shorter than {other}", "the {thing} shorter than {other}",
    "the {thing} that isn't as tall as {other}"]
  next_to: ["the {thing} right up by {other}", "that {thing} sitting alongside {other}",
    "the {thing} over near {other}", "the {thing} I set down beside {other}", "the {thing} with {other} next to it",
    "the {thing} next to {other}", "the {thing} beside {other}", "the {thing} by {other}",
    "the {thing} that's right next to {other}", "the {thing} near {other}", "the {thing} sitting next to {other}"]
  "on": ["the {thing} perched on {other}", "that {thing} sitting up on top of {other}", "the {thing} on {other}",
    "the {thing} on top of {other}", "the {thing} that's sitting on {other}"]
  under: ["the {thing} stuck underneath {other}", "the {thing} that has {other} on top of it",
    "the {thing} under {other}", "the {thing} that's underneath {other}", "the {thing} with {other} on top of it"]
  inside: ["the {thing} down inside {other}", "that {thing} someone dropped in {other}", "the {thing} in {other}",
    "the {thing} inside {other}", "the {thing} that's in {other}"]
  contains: ["the {thing} that has {other} in it", "the {thing} holding {other}", "the {thing} with {other} in it",
    "the {thing} containing {other}", "the {thing} that's holding {other}"]
put: ["put {it} {there}", "could you set {it} down {there}", "stick {it} {there}", "move {it} {there}",
  "place {it} {there}", "put {it} {there}", "place {it} {there}", "can you put {it} {there}",
  "move {it} {there}, please", "pick up {it} and put it {there}", "could you set {it} down {there}"]
take: ["pick up {it}", "grab {it}", "lift {it}", "get {it} for me", "pick up {it}", "grab {it}", "take {it}",
  "get {it}", "lift {it}"]
then: ["{first}, then {second}", "first {first} and then {second}", "{first}, and after that {second}",
  "{first} and {second}", "{first}. Next, {second}", "{first}, then {second}", "{first} and then {second}",
  "First {first}, then {second}", "{first}. After that, {second}", "{first} and {second}",
  "{first}, and when you're done, {second}"]
there:
  left_of: ["to the left of {other}", "on the left side of {other}", "left of {other}", "to the left of {other}",
    "on the left side of {other}", "just left of {other}"]
  right_of: ["to the right of {other}", "on the right side of {other}", "right of {other}", "to the right of {other}",
    "on the right side of {other}", "on the right of {other}"]
  in_front_of: ["in front of {other}", "just in front of {other}", "in front of {other}", "just in front of {other}",
    "right in front of {other}"]
  behind: ["behind {other}", "back behind {other}", "behind {other}", "just behind {other}", "in back of {other}"]
  next_to: ["next to {other}", "right beside {other}", "next to {other}", "beside {other}", "by {other}"]
  inside: ["in {other}", "into {other}", "inside {other}", "in {other}", "into {other}", "inside {other}"]
