# DBpedia (Lehmann et al., 2015), in the 14 classes of Zhang, Zhao and LeCun (2015).
name: dbpedia
data: { hub: fancyzhx/dbpedia_14, config: dbpedia_14, split: test, text: content }
labels:
  Company: company
  EducationalInstitution: educational institution
  Artist: artist
  Athlete: athlete
  OfficeHolder: office holder
  MeanOfTransportation: means of transportation
  Building: building
  NaturalPlace: natural place
  Village: village
  Animal: animal
  Plant: plant
  Album: album
  Film: film
  WrittenWork: written work
prompts: ../prompts/dbpedia.yaml
