@echo off
rem Runs nativescope from an unpacked archive.
setlocal
set "NATIVESCOPE_JAVA=java"
if defined JAVA_HOME set "NATIVESCOPE_JAVA=%JAVA_HOME%\bin\java.exe"
"%NATIVESCOPE_JAVA%" -jar "%~dp0..\lib\nativescope.jar" %*
exit /b %ERRORLEVEL%
