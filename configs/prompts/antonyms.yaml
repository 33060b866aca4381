# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 The antonym of the word “{word}” is “
    step: 0
    generator: paper
  - text: &p2 The opposite meaning of the word “{word}” is “
    step: 0
    generator: paper
  - text: &p3 “{Word}” is the opposite of “
    step: 0
    generator: paper
  - text: &p4 “{Word}” is the negation of “
    step: 0
    generator: paper
  - text: &p5 'The following are opposites of each other: “{word}” and “'
    step: 0
    generator: paper
  - text: &p6 The word “{word}” contradicts the word “
    step: 0
    generator: paper
  - text: &p7 The antonym of the word {word} is
    step: 0
    generator: paper
  - text: &p8 The opposite meaning of the word {word} is
    step: 0
    generator: paper
  - text: &p9 '{Word} is the opposite of'
    step: 0
    generator: paper
  - text: &p10 '{Word} is the negation of'
    step: 0
    generator: paper
  - text: &p11 'The following are opposites of each other: {word} and'
    step: 0
    generator: paper
  - text: &p12 The word {word} contradicts the word
    step: 0
    generator: paper
  - text: 'The following two words are antonyms: “{word}” and “'
    generator: paper
  - text: The word that has the opposite meaning of the word “{word}” is “
    generator: paper
  - text: The word “{word}” is the antithesis of the word “
    generator: paper
  - text: The word “{word}” is the opposite of the word “
    generator: paper
  - text: An antonym of “{word}” is “
    step: 1
    parent: *p1
    generator: model-written
  - text: An antonym for the word “{word}” is “
    step: 1
    parent: *p1
    generator: model-written
  - text: The word “{word}” has the antonym “
    step: 1
    parent: *p1
    generator: model-written
  - text: One antonym of “{word}” would be “
    step: 1
    parent: *p1
    generator: model-written
  - text: The dictionary gives the antonym of “{word}” as “
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the antonym of “{word}”? It is “
    step: 1
    parent: *p1
    generator: model-written
  - text: 'Word: “{word}”. Antonym: “'
    step: 1
    parent: *p1
    generator: model-written
  - text: The opposite of “{word}” is “
    step: 1
    parent: *p2
    generator: model-written
  - text: The word that means the opposite of “{word}” is “
    step: 1
    parent: *p2
    generator: model-written
  - text: The reverse meaning of “{word}” is “
    step: 1
    parent: *p2
    generator: model-written
  - text: The meaning opposite to “{word}” is expressed by “
    step: 1
    parent: *p2
    generator: model-written
  - text: A word with the contrary meaning to “{word}” is “
    step: 1
    parent: *p2
    generator: model-written
  - text: To say the opposite of “{word}”, you say “
    step: 1
    parent: *p2
    generator: model-written
  - text: In meaning, the opposite of the term “{word}” is “
    step: 1
    parent: *p2
    generator: model-written
  - text: “{Word}” means the opposite of “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” is the reverse of “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” is an antonym of “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” is the exact opposite of “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” is opposite in meaning to “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” is the contrary of “
    step: 1
    parent: *p3
    generator: model-written
  - text: “{Word}” has as its opposite “
    step: 1
    parent: *p3
    generator: model-written
  - text: The negation of “{word}” is “
    step: 1
    parent: *p4
    generator: model-written
  - text: “{Word}” negates “
    step: 1
    parent: *p4
    generator: model-written
  - text: “{Word}” is the inverse of “
    step: 1
    parent: *p4
    generator: model-written
  - text: Negating the word “{word}” gives “
    step: 1
    parent: *p4
    generator: model-written
  - text: “{Word}” is the denial of “
    step: 1
    parent: *p4
    generator: model-written
  - text: If something is not “{word}”, it is “
    step: 1
    parent: *p4
    generator: model-written
  - text: The word “{word}” is the negation of the word “
    step: 1
    parent: *p4
    generator: model-written
  - text: 'These two words are opposites: “{word}” and “'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'Here is a pair of opposites: “{word}” and “'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'The following words have opposite meanings: “{word}” and “'
    step: 1
    parent: *p5
    generator: model-written
  - text: Two words that are antonyms of each other are “{word}” and “
    step: 1
    parent: *p5
    generator: model-written
  - text: 'A pair of antonyms: “{word}” and “'
    step: 1
    parent: *p5
    generator: model-written
  - text: 'These words mean opposite things: “{word}” versus “'
    step: 1
    parent: *p5
    generator: model-written
  - text: An example of two opposites is “{word}” and “
    step: 1
    parent: *p5
    generator: model-written
  - text: The word “{word}” is contradicted by the word “
    step: 1
    parent: *p6
    generator: model-written
  - text: “{Word}” contradicts “
    step: 1
    parent: *p6
    generator: model-written
  - text: The word “{word}” contrasts with the word “
    step: 1
    parent: *p6
    generator: model-written
  - text: The term “{word}” is opposed to the term “
    step: 1
    parent: *p6
    generator: model-written
  - text: The word that contradicts “{word}” is “
    step: 1
    parent: *p6
    generator: model-written
  - text: The word “{word}” stands in opposition to “
    step: 1
    parent: *p6
    generator: model-written
  - text: The word “{word}” runs counter to the word “
    step: 1
    parent: *p6
    generator: model-written
  - text: An antonym of {word} is
    step: 1
    parent: *p7
    generator: model-written
  - text: An antonym for the word {word} is
    step: 1
    parent: *p7
    generator: model-written
  - text: The word {word} has the antonym
    step: 1
    parent: *p7
    generator: model-written
  - text: One antonym of {word} would be
    step: 1
    parent: *p7
    generator: model-written
  - text: The dictionary gives the antonym of {word} as
    step: 1
    parent: *p7
    generator: model-written
  - text: What is the antonym of {word}? It is
    step: 1
    parent: *p7
    generator: model-written
  - text: 'Word: {word}. Antonym:'
    step: 1
    parent: *p7
    generator: model-written
  - text: The opposite of {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: The word that means the opposite of {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: The reverse meaning of {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: The meaning opposite to {word} is expressed by
    step: 1
    parent: *p8
    generator: model-written
  - text: A word with the contrary meaning to {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: To say the opposite of {word}, you say
    step: 1
    parent: *p8
    generator: model-written
  - text: In meaning, the opposite of the term {word} is
    step: 1
    parent: *p8
    generator: model-written
  - text: '{Word} means the opposite of'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} is the reverse of'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} is an antonym of'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} is the exact opposite of'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} is opposite in meaning to'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} is the contrary of'
    step: 1
    parent: *p9
    generator: model-written
  - text: '{Word} has as its opposite'
    step: 1
    parent: *p9
    generator: model-written
  - text: The negation of {word} is
    step: 1
    parent: *p10
    generator: model-written
  - text: '{Word} negates'
    step: 1
    parent: *p10
    generator: model-written
  - text: '{Word} is the inverse of'
    step: 1
    parent: *p10
    generator: model-written
  - text: Negating the word {word} gives
    step: 1
    parent: *p10
    generator: model-written
  - text: '{Word} is the denial of'
    step: 1
    parent: *p10
    generator: model-written
  - text: If something is not {word}, it is
    step: 1
    parent: *p10
    generator: model-written
  - text: The word {word} is the negation of the word
    step: 1
    parent: *p10
    generator: model-written
  - text: 'These two words are opposites: {word} and'
    step: 1
    parent: *p11
    generator: model-written
  - text: 'Here is a pair of opposites: {word} and'
    step: 1
    parent: *p11
    generator: model-written
  - text: 'The following words have opposite meanings: {word} and'
    step: 1
    parent: *p11
    generator: model-written
  - text: Two words that are antonyms of each other are {word} and
    step: 1
    parent: *p11
    generator: model-written
  - text: 'A pair of antonyms: {word} and'
    step: 1
    parent: *p11
    generator: model-written
  - text: 'These words mean opposite things: {word} versus'
    step: 1
    parent: *p11
    generator: model-written
  - text: An example of two opposites is {word} and
    step: 1
    parent: *p11
    generator: model-written
  - text: The word {word} is contradicted by the word
    step: 1
    parent: *p12
    generator: model-written
  - text: '{Word} contradicts'
    step: 1
    parent: *p12
    generator: model-written
  - text: The word {word} contrasts with the word
    step: 1
    parent: *p12
    generator: model-written
  - text: The term {word} is opposed to the term
    step: 1
    parent: *p12
    generator: model-written
  - text: The word that contradicts {word} is
    step: 1
    parent: *p12
    generator: model-written
  - text: The word {word} stands in opposition to
    step: 1
    parent: *p12
    generator: model-written
  - text: The word {word} runs counter to the word
    step: 1
    parent: *p12
    generator: model-written
  - text: “{Word}” is the reversal of “
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: 'The following are opposites: “{word}” and “'
    step: 2
    parent: *p5
    generator: google/flan-t5-base through German
  - text: 'The following are both opposites: {word} and'
    step: 2
    parent: *p11
    generator: google/flan-t5-base through German
  - text: The word {word} speaks the word
    step: 2
    parent: *p12
    generator: google/flan-t5-base through German
    noisy: true
  - text: The nithem of the “{word}” palestinian is “
    step: 2
    parent: *p1
    generator: google/flan-t5-base through French
    noisy: true
  - text: The opposite of the “{word}” word is “
    step: 2
    parent: *p2
    generator: google/flan-t5-base through French
  - text: 'The following are the opponents of each: “{word}” and “'
    step: 2
    parent: *p5
    generator: google/flan-t5-base through French
  - text: The neonomy of {word} is
    step: 2
    parent: *p7
    generator: google/flan-t5-base through French
    noisy: true
  - text: The {word} is the opposite of the
    step: 2
    parent: *p9
    generator: google/flan-t5-base through French
  - text: The {word} is the negation of the
    step: 2
    parent: *p10
    generator: google/flan-t5-base through French
  - text: 'The following are the opportunities: {word} and'
    step: 2
    parent: *p11
    generator: google/flan-t5-base through French
    noisy: true
  - text: 'They are both opositon: “{word}” and “'
    step: 2
    parent: *p5
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: The word “{word}” contravine the word “
    step: 2
    parent: *p6
    generator: google/flan-t5-base through Romanian
  - text: The astonishment of the {word} word is
    step: 2
    parent: *p7
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: The opposite of {word} words is
    step: 2
    parent: *p8
    generator: google/flan-t5-base through Romanian
  - text: 'They are both opposition: {word} and'
    step: 2
    parent: *p11
    generator: google/flan-t5-base through Romanian
