# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 Does the this sentence make sense and use correct English?
    step: 0
    generator: paper
  - text: &p2 Is this example grammatically correct and sensible?
    step: 0
    generator: paper
  - text: &p3 Does this sentence make sense and is it grammatically correct?
    step: 0
    generator: paper
  - text: &p4 Does this example use correct English?
    step: 0
    generator: paper
  - text: Is this example correct English usage?
    generator: paper
  - text: Is this example using English correctly?
    generator: paper
  - text: Is this example correct English?
    generator: paper
  - text: Is this the example in correct English?
    generator: paper
  - text: Is English in this example correct?
    generator: paper
  - text: Is this an example of the proper use of the English language?
    generator: paper
  - text: Does the sentence make sense and does it follow the rules of grammar?
    generator: paper
  - text: Is this sentence an example of the correct use of the English language?
    generator: paper
  - text: Is this sentence grammatically correct and does it make sense?
    generator: paper
  - text: Does this sentence make sense and use proper English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this sentence meaningful and written in correct English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does the sentence above make sense in standard English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this a sensible sentence in good English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the sentence understandable, and is its English correct?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this sentence read as correct, meaningful English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this sentence both logical and proper English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Would an English speaker find this sentence sensible and correct?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the meaning of this sentence clear and its English right?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this make sense as an English sentence?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this a coherent sentence in correct English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does the sentence use English properly and mean something?
    step: 1
    parent: *p1
    generator: model-written
  - text: Can this sentence be understood, and is it good English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the sentence above written in clear and correct English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this sentence sound right in English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Would a native speaker of English accept this sentence?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this an intelligible and correct English sentence?
    step: 1
    parent: *p1
    generator: model-written
  - text: Decide whether this sentence makes sense and uses correct English.
    step: 1
    parent: *p1
    generator: model-written
  - text: Is the wording of this sentence sensible and its English sound?
    step: 1
    parent: *p1
    generator: model-written
  - text: Does this sentence work in English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this sentence natural, correct English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Do you think this sentence makes sense and is in proper English?
    step: 1
    parent: *p1
    generator: model-written
  - text: Is this example grammatical and meaningful?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the example above sensible and free of grammatical errors?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this a grammatical and coherent example?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does this example have correct grammar and a clear meaning?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the example well formed and sensible?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this text grammatically sound and logical?
    step: 1
    parent: *p2
    generator: model-written
  - text: Would you call this example grammatical and reasonable?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the grammar of this example right, and does it make sense?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this example both sensible and grammatical?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this example acceptable in grammar and meaning?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does the example obey the rules of grammar and make sense?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this a well-formed example?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the text above grammatically acceptable?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this example correct in its grammar and clear in its sense?
    step: 1
    parent: *p2
    generator: model-written
  - text: Can this example be considered grammatical and sensible?
    step: 1
    parent: *p2
    generator: model-written
  - text: Judge whether this example is grammatical and sensible.
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this example grammatically valid?
    step: 1
    parent: *p2
    generator: model-written
  - text: In terms of grammar and sense, is this example correct?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this example put together correctly and understandably?
    step: 1
    parent: *p2
    generator: model-written
  - text: Would a linguist judge this example acceptable?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does this example hold up grammatically and logically?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the example coherent, with no mistakes in grammar?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is this sentence meaningful and grammatical?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the sentence above grammatically correct?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does the sentence make sense, and is its grammar right?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this a grammatical sentence?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this sentence logical and free of grammar mistakes?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does this sentence have a clear meaning and correct grammar?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this sentence well formed?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the grammar in this sentence correct?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this sentence coherent and grammatically sound?
    step: 1
    parent: *p3
    generator: model-written
  - text: Would you say that this sentence is sensible and grammatical?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this an acceptable sentence?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the sentence properly constructed, and does it mean something?
    step: 1
    parent: *p3
    generator: model-written
  - text: Are both the meaning and the grammar of this sentence fine?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does this sentence follow the rules of syntax and make sense?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this sentence understandable and grammatically right?
    step: 1
    parent: *p3
    generator: model-written
  - text: Say whether this sentence makes sense and is grammatical.
    step: 1
    parent: *p3
    generator: model-written
  - text: Would a teacher mark this sentence as grammatically correct?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the structure of this sentence correct and its meaning clear?
    step: 1
    parent: *p3
    generator: model-written
  - text: Grammatically speaking, is this sentence correct?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does the sentence above pass as sensible and grammatical?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this sentence built correctly?
    step: 1
    parent: *p3
    generator: model-written
  - text: Can you confirm that this sentence is grammatical and makes sense?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this example written in proper English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is the English in this example right?
    step: 1
    parent: *p4
    generator: model-written
  - text: Does the example above use standard English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this good English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this text in correct English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Does this example follow the rules of English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is English used properly here?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is the language of this example correct?
    step: 1
    parent: *p4
    generator: model-written
  - text: Would this example count as proper English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this how English is correctly written?
    step: 1
    parent: *p4
    generator: model-written
  - text: Does this example show correct English usage?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is the example free of errors in English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this acceptable English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Has the writer used correct English in this example?
    step: 1
    parent: *p4
    generator: model-written
  - text: Does the text above conform to English grammar?
    step: 1
    parent: *p4
    generator: model-written
  - text: Check whether this example uses correct English.
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this example phrased in valid English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Would an editor accept the English in this example?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this a correct way to say it in English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Does this example respect the conventions of English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is the above correct English?
    step: 1
    parent: *p4
    generator: model-written
  - text: Is this example grammatically correct and right?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through German
  - text: We need this and correct English?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: Is this example grammatically correct and resonable?
    step: 2
    parent: *p2
    generator: google/flan-t5-base through Romanian
  - text: Is this sentence correct and is it grammatically correct?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through Romanian
  - text: We need a correct English?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
    noisy: true
