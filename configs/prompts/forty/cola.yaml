# The seeds of ../cola.yaml, which are Gonen et al.'s, and those of its own paraphrases and backtranslations whose
# SHA-256 comes first. Each names its seed as its parent.
format: 1
prompts:
  - text: Does the this sentence make sense and use correct English?
    step: 0
    generator: paper
  - text: Is this example grammatically correct and sensible?
    step: 0
    generator: paper
  - text: Does this sentence make sense and is it grammatically correct?
    step: 0
    generator: paper
  - text: Does this example use correct English?
    step: 0
    generator: paper
  - text: Does the sentence above make sense in standard English?
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Is the meaning of this sentence clear and its English right?
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Is this an intelligible and correct English sentence?
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Decide whether this sentence makes sense and uses correct English.
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Is the wording of this sentence sensible and its English sound?
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Do you think this sentence makes sense and is in proper English?
    step: 1
    parent: Does the this sentence make sense and use correct English?
    generator: model-written
  - text: Is the example above sensible and free of grammatical errors?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is this a grammatical and coherent example?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is the example well formed and sensible?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Would you call this example grammatical and reasonable?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is this example both sensible and grammatical?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is this a well-formed example?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is this example correct in its grammar and clear in its sense?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Judge whether this example is grammatical and sensible.
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: In terms of grammar and sense, is this example correct?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is this example put together correctly and understandably?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Does this example hold up grammatically and logically?
    step: 1
    parent: Is this example grammatically correct and sensible?
    generator: model-written
  - text: Is the sentence above grammatically correct?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Does the sentence make sense, and is its grammar right?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Is this sentence logical and free of grammar mistakes?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Is the grammar in this sentence correct?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Is the sentence properly constructed, and does it mean something?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Are both the meaning and the grammar of this sentence fine?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Is the structure of this sentence correct and its meaning clear?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Can you confirm that this sentence is grammatical and makes sense?
    step: 1
    parent: Does this sentence make sense and is it grammatically correct?
    generator: model-written
  - text: Is English used properly here?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Would this example count as proper English?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Does this example show correct English usage?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Is the example free of errors in English?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Is this acceptable English?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Has the writer used correct English in this example?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Does the text above conform to English grammar?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Check whether this example uses correct English.
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Is this a correct way to say it in English?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Is the above correct English?
    step: 1
    parent: Does this example use correct English?
    generator: model-written
  - text: Is this sentence correct and is it grammatically correct?
    step: 2
    parent: Does this sentence make sense and is it grammatically correct?
    generator: google/flan-t5-base through Romanian
