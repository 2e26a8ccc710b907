<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-muster-bundle">
    <comment>Muster team bundle</comment>
    <glob pattern="*.muster"/>
  </mime-type>
</mime-info>
