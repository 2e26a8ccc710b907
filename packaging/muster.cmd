@echo off
rem The `muster` command of the installed app. It runs the CLI on the Node that is inside Electron.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Muster.exe" "%~dp0..\app\out\main\cli.js" %*
exit /b %errorlevel%
