# The rows keep the ids of the plugins that dsh-pages replaces, so a profile's patches still apply.
# The group keeps DSH booting while one of those is still installed: it refuses equal ids side by side.
- insert:
    - id: dsh-pages
      name: cordis:group
      group: true
      config:
        - id: gh-pages-artifacts
          name: dsh-pages/gh-pages-artifacts
