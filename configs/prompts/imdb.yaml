# Prompts with the generator "paper" are from Gonen et al., Demystifying Prompts in Language Models via Perplexity Estimation.
format: 1
prompts:
  - text: &p1 This movie review expresses what sentiment?
    step: 0
    generator: paper
  - text: &p2 Did the reviewer find this movie good or bad?
    step: 0
    generator: paper
  - text: &p3 Is this review positive or negative?
    step: 0
    generator: paper
  - text: &p4 How does the viewer feel about the movie?
    step: 0
    generator: paper
  - text: &p5 What sentiment does the writer express for the movie?
    step: 0
    generator: paper
  - text: &p6 What sentiment is expressed for the movie?
    step: 0
    generator: paper
  - text: &p7 What is the sentiment expressed in this text?
    step: 0
    generator: paper
  - text: &p8 Did the reviewer enjoy the movie?
    step: 0
    generator: paper
  - text: &p9 What is the sentiment expressed by the reviewer for the movie?
    step: 0
    generator: paper
  - text: &p10 How does the reviewer feel about the movie?
    step: 0
    generator: paper
  - text: What is the opinion of the review? Is it positive or negative?
    generator: paper
  - text: Is this a positive or negative review?
    generator: paper
  - text: What do you think of the movie?
    generator: paper
  - text: What do you think of the film?
    generator: paper
  - text: Is that a positive or a negative?
    generator: paper
  - text: What sentiment does this movie review express?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which sentiment comes across in this film review?
    step: 1
    parent: *p1
    generator: model-written
  - text: This review of the film conveys what feeling?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the sentiment of this movie review?
    step: 1
    parent: *p1
    generator: model-written
  - text: What attitude does this film review show?
    step: 1
    parent: *p1
    generator: model-written
  - text: What is the tone of the movie review above?
    step: 1
    parent: *p1
    generator: model-written
  - text: Which opinion does this movie review convey?
    step: 1
    parent: *p1
    generator: model-written
  - text: Identify the sentiment of this movie review.
    step: 1
    parent: *p1
    generator: model-written
  - text: The review above expresses which sentiment about the film?
    step: 1
    parent: *p1
    generator: model-written
  - text: Did the reviewer think the film was good or bad?
    step: 1
    parent: *p2
    generator: model-written
  - text: Was the movie good or bad, according to the reviewer?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does the critic consider this a good film or a bad one?
    step: 1
    parent: *p2
    generator: model-written
  - text: In the reviewer's opinion, is this movie good or bad?
    step: 1
    parent: *p2
    generator: model-written
  - text: Did the writer judge the movie to be good or bad?
    step: 1
    parent: *p2
    generator: model-written
  - text: 'Good or bad: how did the reviewer find the film?'
    step: 1
    parent: *p2
    generator: model-written
  - text: How did the reviewer rate this movie?
    step: 1
    parent: *p2
    generator: model-written
  - text: Does the review call the movie good or bad?
    step: 1
    parent: *p2
    generator: model-written
  - text: What was the reviewer's verdict on this film?
    step: 1
    parent: *p2
    generator: model-written
  - text: Is the review above positive or negative?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this review favorable or unfavorable?
    step: 1
    parent: *p3
    generator: model-written
  - text: Would you call this review positive or negative?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is the tone of this review positive or negative?
    step: 1
    parent: *p3
    generator: model-written
  - text: Is this a good review or a bad review?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does this review lean positive or negative?
    step: 1
    parent: *p3
    generator: model-written
  - text: Classify this review as positive or negative.
    step: 1
    parent: *p3
    generator: model-written
  - text: Overall, is the review negative or positive?
    step: 1
    parent: *p3
    generator: model-written
  - text: Does this review praise the film or criticize it?
    step: 1
    parent: *p3
    generator: model-written
  - text: What does the viewer think of the film?
    step: 1
    parent: *p4
    generator: model-written
  - text: How did the viewer feel about this film?
    step: 1
    parent: *p4
    generator: model-written
  - text: What are the viewer's feelings about the movie?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the viewer's opinion of the movie?
    step: 1
    parent: *p4
    generator: model-written
  - text: How did the movie leave the viewer feeling?
    step: 1
    parent: *p4
    generator: model-written
  - text: What impression did the film make on the viewer?
    step: 1
    parent: *p4
    generator: model-written
  - text: How does the person who watched the movie feel about it?
    step: 1
    parent: *p4
    generator: model-written
  - text: What is the viewer's reaction to the movie?
    step: 1
    parent: *p4
    generator: model-written
  - text: Describe how the viewer feels about the film.
    step: 1
    parent: *p4
    generator: model-written
  - text: What feeling does the writer express about the film?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which sentiment does the author show toward the movie?
    step: 1
    parent: *p5
    generator: model-written
  - text: What is the writer's attitude to the movie?
    step: 1
    parent: *p5
    generator: model-written
  - text: What opinion of the film does the author express?
    step: 1
    parent: *p5
    generator: model-written
  - text: How does the writer regard the movie?
    step: 1
    parent: *p5
    generator: model-written
  - text: What sentiment does the author convey about this movie?
    step: 1
    parent: *p5
    generator: model-written
  - text: What view does the writer take of the film?
    step: 1
    parent: *p5
    generator: model-written
  - text: Which feeling toward the movie does the writer share?
    step: 1
    parent: *p5
    generator: model-written
  - text: What is the author's sentiment about the film?
    step: 1
    parent: *p5
    generator: model-written
  - text: What sentiment is shown toward the film?
    step: 1
    parent: *p6
    generator: model-written
  - text: Which feeling is expressed about the movie?
    step: 1
    parent: *p6
    generator: model-written
  - text: What opinion is given of the movie?
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the sentiment toward this movie?
    step: 1
    parent: *p6
    generator: model-written
  - text: What attitude to the film is expressed here?
    step: 1
    parent: *p6
    generator: model-written
  - text: How is the movie judged here?
    step: 1
    parent: *p6
    generator: model-written
  - text: What kind of sentiment does the film receive?
    step: 1
    parent: *p6
    generator: model-written
  - text: In what light is the movie presented?
    step: 1
    parent: *p6
    generator: model-written
  - text: What is the sentiment of this text?
    step: 1
    parent: *p7
    generator: model-written
  - text: Which sentiment does the text above convey?
    step: 1
    parent: *p7
    generator: model-written
  - text: What feeling does this passage express?
    step: 1
    parent: *p7
    generator: model-written
  - text: What is the overall tone of this text?
    step: 1
    parent: *p7
    generator: model-written
  - text: How would you describe the sentiment of this text?
    step: 1
    parent: *p7
    generator: model-written
  - text: What sentiment can be found in this passage?
    step: 1
    parent: *p7
    generator: model-written
  - text: Determine the sentiment expressed in the text.
    step: 1
    parent: *p7
    generator: model-written
  - text: What attitude comes through in this text?
    step: 1
    parent: *p7
    generator: model-written
  - text: Did the reviewer like the film?
    step: 1
    parent: *p8
    generator: model-written
  - text: Was the movie enjoyable for the reviewer?
    step: 1
    parent: *p8
    generator: model-written
  - text: Did the writer have a good time watching the movie?
    step: 1
    parent: *p8
    generator: model-written
  - text: Was the reviewer pleased with the film?
    step: 1
    parent: *p8
    generator: model-written
  - text: Do you think the reviewer liked this movie?
    step: 1
    parent: *p8
    generator: model-written
  - text: Did the author of this review enjoy the film?
    step: 1
    parent: *p8
    generator: model-written
  - text: Did the movie appeal to the reviewer?
    step: 1
    parent: *p8
    generator: model-written
  - text: Was the critic satisfied with the movie?
    step: 1
    parent: *p8
    generator: model-written
  - text: What sentiment does the reviewer express about the film?
    step: 1
    parent: *p9
    generator: model-written
  - text: What is the reviewer's sentiment toward the movie?
    step: 1
    parent: *p9
    generator: model-written
  - text: Which feeling does the reviewer voice about the movie?
    step: 1
    parent: *p9
    generator: model-written
  - text: What opinion does the critic express of this film?
    step: 1
    parent: *p9
    generator: model-written
  - text: What is the attitude of the reviewer toward the film?
    step: 1
    parent: *p9
    generator: model-written
  - text: What overall sentiment does the reviewer have for this movie?
    step: 1
    parent: *p9
    generator: model-written
  - text: State the reviewer's sentiment about the movie.
    step: 1
    parent: *p9
    generator: model-written
  - text: Which sentiment about the movie does the reviewer put across?
    step: 1
    parent: *p9
    generator: model-written
  - text: What does the reviewer think of the movie?
    step: 1
    parent: *p10
    generator: model-written
  - text: How does the critic feel about this film?
    step: 1
    parent: *p10
    generator: model-written
  - text: What are the reviewer's feelings toward the film?
    step: 1
    parent: *p10
    generator: model-written
  - text: What is the reviewer's opinion of this movie?
    step: 1
    parent: *p10
    generator: model-written
  - text: How did the reviewer react to the film?
    step: 1
    parent: *p10
    generator: model-written
  - text: What is the reviewer's overall impression of the movie?
    step: 1
    parent: *p10
    generator: model-written
  - text: Judging by the review, how does its author feel about the film?
    step: 1
    parent: *p10
    generator: model-written
  - text: Where does the reviewer stand on this movie?
    step: 1
    parent: *p10
    generator: model-written
  - text: Is this amendment positive or negative?
    step: 2
    parent: *p3
    generator: google/flan-t5-base through German
    noisy: true
  - text: How does he feel about the film?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through German
  - text: What kind of mood does the writer speak for the film?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through German
  - text: What is the feeling in this text?
    step: 2
    parent: *p7
    generator: google/flan-t5-base through German
  - text: How has the writer felt about the film?
    step: 2
    parent: *p10
    generator: google/flan-t5-base through German
  - text: This study expresses that sentiment?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through French
    noisy: true
  - text: How does the reader feel about the film?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through French
  - text: What sentiment does the author express for the film?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through French
  - text: What sentiment is expressed for the film?
    step: 2
    parent: *p6
    generator: google/flan-t5-base through French
  - text: What is the sentiment expressed by the summary of the film?
    step: 2
    parent: *p9
    generator: google/flan-t5-base through French
  - text: How does the assessor feel about the film?
    step: 2
    parent: *p10
    generator: google/flan-t5-base through French
  - text: This review expresses the sentiment?
    step: 2
    parent: *p1
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: How do you feel about the director?
    step: 2
    parent: *p4
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: What sentiment does he express for this person?
    step: 2
    parent: *p5
    generator: google/flan-t5-base through Romanian
    noisy: true
  - text: '-he enjoyed the criticism of this one?'
    step: 2
    parent: *p8
    generator: google/flan-t5-base through Romanian
    noisy: true
