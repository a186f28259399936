# If the plugin that dsh-pages replaces is still installed, it steps aside.
- id: gh-pages-artifacts
  name: dsh-gh-pages-artifacts
  disabled: true

# Rows keep the ids of the replaced plugins, so a profile's patches still apply. They are grouped
# because DSH does not boot with two equal ids in one list.
- insert:
    - id: dsh-pages
      name: cordis:group
      group: true
      config:
        - id: gh-pages-artifacts
          name: dsh-pages/gh-pages-artifacts
