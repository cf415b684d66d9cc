# A leaklab lab. Pass it with --lab, or name it in $LEAKLAB_LAB; check it with `leaklab doctor`.
# Every key is optional: without a file, the lab is this host and what is plugged into it.

discover: true                    # false uses only the devices that are listed here

devices:
  # - {name: pixel, serial: 1A2B3C4D, labels: [daily]}
  # - {name: tablet, connect: "192.0.2.7:5555"}
  # - {name: mate, platform: harmony, serial: 5E6F7A8B}
  # - {name: rack-1, webdriver: "http://127.0.0.1:4723", capabilities: {"appium:udid": 9C0D1E2F}}
  # - {name: grid, platform: web, webdriver: "http://127.0.0.1:4444"}

farms:
  # - {stf: "https://stf.example.com", token: {env: STF_TOKEN}, labels: [farm]}

# A scenario with `account: premium` gets one that no other scan has, as ${ACCOUNT_USER} and ${ACCOUNT_PASSWORD}.
accounts:
  # premium: [{user: tester1, password: {env: TESTER1_PASSWORD}}]

health: {battery: 20%, temperature: 45, space: 1GB}
quarantine: {after: 3, for: 30m}                    # lab faults in a row
lease: {wait: 10m, expires: 5m, reconnect: 30s}

# The rest is for `leaklab serve`.
plans:
  # daily:
  #   repo: git@example.com:music/app.git
  #   branch: main
  #   tags: [daily]
  #   devices: {label: daily, each: model}
  #   schedule: "0 2 * * *"
  #   timezone: Europe/Berlin
  # release:                      # leaklab submit --plan release --revision v2.4 --wait
  #   repo: git@example.com:music/app.git
  #   images: [app/src/main/res]    # no large image may be packaged here, or in the artifact
  #   waivers: [{scenario: cast, by: the release manager, reason: no receiver in the lab, until: 2027-06-30}]

queue: {retries: 2, time_limit: 3h, patience: 6h}
retention: {age: 30d, size: 20GB, reserve: 512MB}
service: {listen: "127.0.0.1:8460"}                 # behind a proxy, add url: "https://lab.example.com"

# tickets: {github: acme/app, token: {env: GITHUB_TOKEN}, cap: 5, dry_run: true}
# chat: [{slack: {env: SLACK_URL}}]

# For more than one host:
# database: {env: LEAKLAB_DATABASE}
# storage: /mnt/leaklab
