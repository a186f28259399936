# A plugin that dsh-pages replaces steps aside if it is still installed.
- id: gh-pages-artifacts
  name: dsh-gh-pages-artifacts
  disabled: true
- id: artifact
  name: dsh-artifact
  disabled: true
- id: htmlrun
  name: dsh-htmlrun
  disabled: true
- id: git-workbench
  name: dsh-git-workbench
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
        - id: artifact
          name: dsh-pages/artifact
        - id: htmlrun
          name: dsh-pages/htmlrun
        - id: git-workbench
          name: dsh-pages/git-workbench
        - id: dsh-pages-panels
          name: dsh-pages
