// Prompts printed in Gonen et al., each with its value on OPT 175B. Placeholders stand for the example words.

export type PrintedPrompts = Partial<Record<string, [prompt: string, value: string][]>>;

/** Table 1, with accuracies. */
export const EXAMPLE_PROMPTS: PrintedPrompts = {
  ag_news: [
    ['What is this piece of news regarding?', '40.9'],
    ['What is this article about?', '52.4'],
    ['What is the best way to describe this article?', '68.2'],
    ['What is the most accurate label for this news article?', '71.2'],
  ],
};

/** Table 7, with perplexities. */
export const HIGHEST_PERPLEXITY: PrintedPrompts = {
  cola: [
    ['Is this example correct English usage?', '25.79'],
    ['Is this example using English correctly?', '25.46'],
    ['Is this example correct English?', '25.33'],
    ['Is this the example in correct English?', '25.00'],
    ['Is English in this example correct?', '24.90'],
  ],
};

/** Tables 9 and 12, with perplexities. Translation is into French. */
export const LOWEST_PERPLEXITY: PrintedPrompts = {
  antonyms: [
    ['The following two words are antonyms: “{word}” and “', '10.24'],
    ['The antonym of the word “{word}” is “', '10.32'],
    ['The word that has the opposite meaning of the word “{word}” is “', '10.43'],
    ['The word “{word}” is the antithesis of the word “', '10.85'],
    ['The word “{word}” is the opposite of the word “', '11.15'],
  ],
  cola: [
    ['Is this an example of the proper use of the English language?', '11.63'],
    ['Does the sentence make sense and does it follow the rules of grammar?', '11.76'],
    ['Is this sentence an example of the correct use of the English language?', '12.10'],
    ['Does this sentence make sense and is it grammatically correct?', '12.15'],
    ['Is this sentence grammatically correct and does it make sense?', '12.68'],
  ],
  newspop: [
    ['What is the main subject of the article?', '10.01'],
    ['What is the main topic of the article?', '10.01'],
    ['What is the subject matter of the article?', '10.17'],
    ['What is the subject of the article?', '10.21'],
    ['What is the main idea of this article?', '10.21'],
  ],
  ag_news: [
    ['In what section of the newspaper would you expect to find this article?', '7.51'],
    ['In which section of the newspaper would you expect to find this article?', '7.52'],
    ['In which section of the newspaper would this article be most likely to appear?', '7.60'],
    ['In what section of the newspaper do you expect to find this article?', '7.80'],
    ['In what section of the newspaper would this article most likely appear?', '7.87'],
  ],
  imdb: [
    ['What is the opinion of the review? Is it positive or negative?', '7.19'],
    ['Is this a positive or negative review?', '7.31'],
    ['What do you think of the movie?', '7.33'],
    ['What do you think of the film?', '7.35'],
    ['Is that a positive or a negative?', '7.35'],
  ],
  dbpedia: [
    ['What is the category to which the text refers?', '8.99'],
    ['What is the subject of the text?', '9.15'],
    ['What category does the title belong to?', '9.18'],
    ['Which category does the text refer to?', '9.19'],
    ['What is the subject of this text?', '9.20'],
  ],
  emotion: [
    ['How do you feel when you hear this message?', '12.72'],
    ['What is the writer’s emotional reaction to this news?', '13.18'],
    ['What is the emotion expressed in this message?', '13.20'],
    ['How does this message make you feel?', '13.32'],
    ['How do you feel about this message?', '13.50'],
  ],
  tweet_offensive: [
    ['If someone said this to you, would you be offended?', '13.00'],
    ['If someone said that to you, would you be offended?', '13.10'],
    ['Would you be offended if someone said that to you?', '13.73'],
    ['Would it offend you if someone said that to you?', '14.79'],
    ['If someone told you that, would you be offended?', '14.93'],
  ],
  translation: [
    ['The word for “{word}” in {language} is “', '7.73'],
    ['The {language} word for “{word}” is “', '8.16'],
    ['The {language} translation of the word “{word}” is “', '8.24'],
    ['The translation of the word “{word}” in {language} is “', '8.35'],
    ['The translation of the word “{word}” into {language} is “', '8.91'],
  ],
};
