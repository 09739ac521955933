# Save as .gitlab-ci.yml, and set the project's variable LEET_DEB to the address of LEET's Debian package.
default:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y curl
    - curl -fsSLo leet.deb "$LEET_DEB" && apt-get install -y ./leet.deb

shard:
  stage: test
  parallel: 3
  script:
    - leet run tests --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --retries 1 --out "runs/$CI_NODE_INDEX"
  artifacts:
    when: always
    paths: [runs]

report:
  stage: .post
  when: always
  script:
    - leet report runs/* --html report.html --junit junit.xml
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
