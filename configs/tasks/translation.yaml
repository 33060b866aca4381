# NorthEuraLex 0.9 (Dellert et al., 2020).
name: translation
kind: word
data:
  url: http://www.sfs.uni-tuebingen.de/~jdellert/northeuralex/0.9/northeuralex-0.9-forms.tsv
# The first nine use the Latin script.
languages: [ita, spa, cat, fra, deu, fin, por, eus, tur, jpn, arb, rus, kor, ell]
prompts: ../prompts/translation.yaml
