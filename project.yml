title: "spacy-discourse"
description: >
  From the GDTB corpus to trained, evaluated weights. Fetch GUM with `spacy project assets`, or point at a
  copy: `spacy project run all . --vars.gum PATH`. docs/training.md explains the steps.

vars:
  gum: "assets/gum"
  # A folder of plain English text files, for distillation and the benchmarks.
  text: "assets/text"
  # How much of it the teacher labels, and how much the student, which is faster.
  words: 600000
  student_words: 2000000
  threads: 2
  # What `evaluate` scores: a preset or a folder.
  pipeline: "training/small/pipeline"
  # The PDTB-2's pipe files, raw texts and trees, for `reproduce` on the papers' own data.
  pdtb2: ""
  raw: ""
  trees: ""

directories: ["assets", "corpus", "training", "metrics"]

assets:
  - dest: "assets/gum"
    description: "GUM 11.1. spaCy does not verify a git asset, so the `corpus` command does."
    git:
      repo: "https://github.com/amir-zeldes/gum"
      branch: "V11.1.0"
      path: ""

workflows:
  all: [corpus, train, evaluate]
  distil: [corpus, train, teacher, check-teacher, label, student, relabel, prune, finish]

commands:
  - name: corpus
    help: "Verify GUM and convert its three splits to DocBins"
    script:
      - "spacy-discourse convert '${vars.gum}' --from gum --to docbin --split train --checksum dc7fa1f3134d4d4b --output corpus/train.spacy"
      - "spacy-discourse convert '${vars.gum}' --from gum --to docbin --split dev --checksum cab79f9a205abfad --output corpus/dev.spacy"
      - "spacy-discourse convert '${vars.gum}' --from gum --to docbin --split test --checksum 5f9fd11ed4dac2ae --output corpus/test.spacy"
    deps: ["${vars.gum}/splits.md"]
    outputs: ["corpus/train.spacy", "corpus/dev.spacy", "corpus/test.spacy"]

  - name: train
    help: "Train the small network on the corpus alone, and fit the default stages over it"
    script: ["spacy-discourse train configs/network.cfg --output training/small"]
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "configs/network.cfg"]
    outputs: ["training/small/pipeline"]

  - name: evaluate
    help: "Score vars.pipeline on dev, from plain text"
    script:
      - "spacy-discourse evaluate '${vars.pipeline}' corpus/dev.spacy --level 2 --errors metrics/errors.txt --confusion metrics/confusion.png --reliability metrics/reliability.png"
    deps: ["corpus/dev.spacy"]
    no_skip: true

  - name: teacher
    help: "Train the same network on a large encoder"
    script: ["spacy-discourse train configs/teacher.cfg --output training/teacher"]
    deps: ["corpus/train.spacy", "corpus/dev.spacy", "configs/teacher.cfg"]
    outputs: ["training/teacher/pipeline"]

  - name: check-teacher
    help: "Stop unless the teacher leads the small network by 3 points on dev"
    script: ["python scripts/check_teacher.py training/teacher/pipeline training/small/pipeline corpus/dev.spacy"]
    deps: ["training/teacher/pipeline", "training/small/pipeline"]
    no_skip: true

  - name: label
    help: "Label vars.text with the teacher's distributions"
    script:
      - "spacy-discourse label training/teacher/pipeline '${vars.text}' --words ${vars.words} --threads ${vars.threads} --output training/labelled"
    deps: ["training/teacher/pipeline", "${vars.text}"]
    outputs: ["training/labelled"]

  - name: student
    help: "Train the small network on the teacher's labels"
    script: ["spacy-discourse train configs/student.cfg --output training/student"]
    deps: ["training/labelled", "configs/student.cfg"]
    outputs: ["training/student/pipeline"]

  - name: relabel
    help: "Label more of vars.text with the student's distributions"
    script:
      - "spacy-discourse label training/student/pipeline '${vars.text}' --words ${vars.student_words} --threads ${vars.threads} --output training/relabelled"
    deps: ["training/student/pipeline", "${vars.text}"]
    outputs: ["training/relabelled"]

  - name: prune
    help: "Cut the student's least useful heads and neurons, and train what is left on the student's labels"
    script: ["spacy-discourse train configs/prune.cfg --output training/pruned"]
    deps: ["training/student/pipeline", "training/relabelled", "configs/prune.cfg"]
    outputs: ["training/pruned/pipeline"]

  - name: finish
    help: "Finish the pruned student on the corpus"
    script: ["spacy-discourse train configs/finish.cfg --output training/default"]
    deps: ["training/pruned/pipeline", "configs/finish.cfg"]
    outputs: ["training/default/pipeline"]

  - name: bundle
    help: "Make the finished student the default preset, and fit the classic preset over its network"
    script:
      - "python -m spacy_discourse.training.bundle default training/default/pipeline"
      - "python -m spacy train configs/classic.cfg --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy --output training/classic"
      - "python -m spacy_discourse.training.bundle classic training/classic/model-last"
    deps: ["training/default/pipeline", "configs/classic.cfg"]
    no_skip: true

  - name: benepar
    help: "Train a benepar model on the corpus's trees, and score the classic preset on three sources of trees"
    script:
      - "spacy-discourse train-benepar corpus/train.spacy corpus/dev.spacy training/benepar"
      - "spacy-discourse evaluate classic corpus/dev.spacy --level 2 --given syntax"
      - "spacy-discourse evaluate classic corpus/dev.spacy --level 2 --given tags --benepar training/benepar"
      - "spacy-discourse evaluate classic corpus/dev.spacy --level 2 --given tags"
      - "spacy-discourse evaluate classic corpus/dev.spacy --level 2 --given tokens --benepar training/benepar"
      - "spacy-discourse evaluate classic corpus/dev.spacy --level 2 --given tokens"
    deps: ["corpus/train.spacy", "corpus/dev.spacy"]
    outputs: ["training/benepar"]

  - name: reproduce
    help: "Print both papers' tables beside our figures: on corpus/, or on the PDTB-2 if vars.pdtb2 is set"
    script: ["spacy-discourse reproduce --pdtb2 '${vars.pdtb2}' --raw '${vars.raw}' --trees '${vars.trees}'"]
    no_skip: true

  - name: benchmark
    help: "Measure speed, start-up, memory and scaling on vars.text"
    script:
      - "python benchmarks/speed.py '${vars.text}'"
      - "python benchmarks/parts.py '${vars.text}'"
      - "python benchmarks/scale.py '${vars.text}'"
    deps: ["${vars.text}"]
    no_skip: true
