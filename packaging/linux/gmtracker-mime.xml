<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gmtracker-encounter">
    <comment>GM Tracker encounter</comment>
    <sub-class-of type="application/json"/>
    <icon name="gmtracker"/>
    <glob pattern="*.encounter"/>
  </mime-type>
  <mime-type type="application/x-gmtracker-campaign">
    <comment>GM Tracker campaign</comment>
    <sub-class-of type="application/json"/>
    <icon name="gmtracker"/>
    <glob pattern="*.campaign"/>
  </mime-type>
</mime-info>
