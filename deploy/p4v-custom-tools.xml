<?xml version="1.0" encoding="UTF-8"?>
<!--perforce-xml-version=1.0-->
<CustomToolDefList varName="customtooldeflist">
 <CustomToolDef>
  <Definition>
   <Name>Check (p4enc)</Name>
   <Command>p4enc</Command>
   <Arguments>precheck --port $p --user $u --client $c -c %p</Arguments>
   <Shortcut></Shortcut>
   <InitDir>$r</InitDir>
  </Definition>
  <Console>
   <CloseOnExit>false</CloseOnExit>
  </Console>
  <AddToContext>true</AddToContext>
 </CustomToolDef>
 <CustomToolDef>
  <Definition>
   <Name>Repair (p4enc)</Name>
   <Command>p4enc</Command>
   <Arguments>fix --write --port $p --user $u --client $c -c %p</Arguments>
   <Shortcut></Shortcut>
   <InitDir>$r</InitDir>
  </Definition>
  <Console>
   <CloseOnExit>false</CloseOnExit>
  </Console>
  <AddToContext>true</AddToContext>
  <Refresh>true</Refresh>
 </CustomToolDef>
 <CustomToolDef>
  <Definition>
   <Name>Undo repair (p4enc)</Name>
   <Command>p4enc</Command>
   <Arguments>fix --undo --port $p --user $u --client $c -c %p</Arguments>
   <Shortcut></Shortcut>
   <InitDir>$r</InitDir>
  </Definition>
  <Console>
   <CloseOnExit>false</CloseOnExit>
  </Console>
  <AddToContext>true</AddToContext>
  <Refresh>true</Refresh>
 </CustomToolDef>
</CustomToolDefList>
